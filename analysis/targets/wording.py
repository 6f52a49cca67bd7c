"""A target's reasons and drugs, in a few words."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from analysis.targets.scores import SPEAKING
from models.arrays import Floats, Ints
from models.formats.knowledge import Drug
from models.results.targets import PATHWAY, PHASES, Footprints


def drug_summary(drugs: Sequence[Drug]) -> str:
    """Such as “approved: a, b; phase 2: c”."""
    stages = groupby(drugs, key=lambda drug: drug.phase)
    return "; ".join(f"{PHASES[phase]}: {', '.join(d.name for d in own)}" for phase, own in stages)


def _footprint_reason(footprints: Footprints, footprint: int, t: Floats, way: int) -> str:
    rows, weights = footprints.members(footprint)
    agreeing = f"{np.count_nonzero(way * weights * t[rows] > 0)} of {len(rows)} genes"
    state = "on" if way > 0 else "off"
    if footprints.kinds[footprint] == PATHWAY:
        return f"the {footprints.title(footprint)} is {state} ({agreeing})"
    return f"its regulon is {state} ({agreeing})"


def reasons(
    footprints: Footprints, t: Floats, sources: Ints, rows: Ints, z: Floats, ways: Ints
) -> tuple[str, ...]:
    """For each gene, the sources that speak: first for it, the clearest first, then against it."""
    texts = [""] * len(rows)
    for place in np.flatnonzero(np.abs(z).max(axis=0) >= SPEAKING).tolist():
        support = ways[place] * z[:, place]
        parts = []
        for source in np.argsort(-support).tolist():
            if abs(support[source]) < SPEAKING:
                continue
            way = int(np.sign(z[source, place]))
            if source < len(sources):
                part = _footprint_reason(footprints, sources[source, place], t, way)
            else:
                part = f"its mRNA is {'up' if way > 0 else 'down'}"
            parts.append(part if support[source] > 0 else f"but {part}")
        if rows[place] < 0:
            parts.append("not measured itself")
        text = "; ".join(parts)
        texts[place] = text[0].upper() + text[1:]
    return tuple(texts)
