"""How the hot loops are compiled, and the random numbers that they draw."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache, InTreeCacheLocator
from numpy.typing import NDArray

Random = NDArray[np.uint64]


@cache
def _stamp() -> str:
    # numba misses a change in a kernel that another file's kernel calls, so all share one stamp.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return hashlib.sha256(
        b"".join(text for text in sources if b"@kernel" in text or b"@intrinsic" in text)
    ).hexdigest()[:12]


class Locator(InTreeCacheLocator):
    """One cache for the window and the commands, wherever the program lies or is started."""

    def get_cache_path(self) -> str:
        root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("Coexpath", appauthor=False)
        return str(Path(root, f"kernels-{_stamp()}", Path(self._py_file).parent.name))

    def get_source_stamp(self) -> str:
        return _stamp()


numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"


class Cache(FunctionCache):
    """A damaged or unwritable cache costs a compilation, and nothing else."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # an empty, cut or garbled file fails in any of pickle's many ways
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel[F: Callable[..., Any]](function: F, **options: Any) -> F:
    """Compile on first use. Sums may be reordered for SIMD, but NaN keeps its meaning."""
    compiled = numba.njit(
        nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}, **options
    )(function)
    with suppress(RuntimeError):  # no folder is writable, so every launch compiles
        compiled._cache = Cache(function)
    return cast(F, compiled)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """For the few operations inside a hot loop, where a call would cost more than the work."""
    return kernel(function, forceinline=True)


def uncounted[F: Callable[..., Any]](function: F) -> F:
    """A kernel that makes no array, and so can skip the counting of references to its slices."""
    return kernel(function, _nrt=False)


def random_for(*item: object) -> Random:
    """A stream that depends on the item computed alone, never on the thread or the order."""
    digest = hashlib.sha256(repr(item).encode()).digest()
    return np.frombuffer(digest[:8], dtype="<u8").astype(np.uint64)


@inlined
def uniform(random: Random) -> float:
    """The next number in [0, 1), by Steele, Lea and Flood's SplitMix64."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@kernel
def shuffle(values: NDArray[Any], random: Random) -> None:
    for i in range(len(values) - 1, 0, -1):
        j = int(uniform(random) * (i + 1))
        values[i], values[j] = values[j], values[i]
