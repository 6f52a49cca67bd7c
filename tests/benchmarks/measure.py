import shutil
import subprocess
import sys
import time
from importlib import import_module

import numpy as np

from analysis.results import Computation
from analysis.steps.data import PREPARE
from models.expression import Dataset, Input, Source
from models.project import Project


def best(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def timed_step(step, project, repeats=3):
    """The best time of a step and all that it needs, but for preparing the data."""
    prepared = Computation(project)
    prepared.require(PREPARE)
    return best(lambda: Computation(project, prepared.results).require(step), repeats)


def seconds(value):
    return (
        f"{value * 1000:.3g} ms"
        if value < 1
        else f"{value:.3g} s"
        if value < 1000
        else f"{value:,.0f} s"
    )


def report(job, ours, peer="", theirs=None, note=""):
    against = f"{peer}: {seconds(theirs)} | {theirs / ours:,.1f}×" if theirs else " | "
    print(f"| {job} | {seconds(ours)}{note} | {against} |", flush=True)


def command(*arguments):
    """The seconds and the peak megabytes of one batch command, from start to exit."""
    # A child starts with its parent's peak, so a small process stands in between.
    script = (
        "import resource, subprocess as s, sys, time; start = time.time(); "
        "s.run(sys.argv[1:], check=True, capture_output=True); "
        "print(time.time() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    line = [sys.executable, "-c", script, sys.executable, "-m", "main", *map(str, arguments)]
    return tuple(map(float, subprocess.check_output(line).split()))


def in_r(setup, timed, repeats=3):
    """The best time of an R expression, or None where R or its package is absent."""
    if not shutil.which("Rscript"):
        return None
    script = f"{setup}; cat('\\n', min(replicate({repeats}, system.time({timed})[['elapsed']])))"
    done = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True)
    return float(done.stdout.split()[-1]) if done.returncode == 0 else None


def simulated(genes, samples, seed=0):
    """Genes that follow a few hidden factors, some of them along a curve."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(50, samples))[rng.integers(50, size=genes)]
    values[::7] **= 2
    values *= rng.exponential(0.5, (genes, 1))
    values += rng.normal(8, 1, (genes, samples))
    return values.round(4)


def project_of(values):
    genes, samples = (
        tuple(f"{c}{i}" for i in range(n)) for c, n in zip("GS", values.shape, strict=True)
    )
    return Project(Dataset((Input(Source("simulated", genes, samples, values)),)), pair=genes[:2])


def optional(name):
    """A peer's module, or None where it is not installed."""
    try:
        return import_module(name)
    except ImportError:
        return None
