"""Fingerprints of every step's numbers, under the versions of the methods behind them.

`python -m tests.versions` records those of new versions. It never changes one that is recorded.
"""

import json
import math
import sys
from collections import defaultdict
from dataclasses import fields, is_dataclass, replace

import numpy as np

from analysis.steps import STEPS
from models.coexpression_settings import CallSettings, CurveSettings
from models.network_settings import EdgeSettings
from models.settings import SimulationSettings
from tests.helpers import REFERENCE, finished, small_project

RECORD = REFERENCE / "versions.json"
TOLERANCE = 1e-4


def variants():
    """Between them, they take every method."""
    base = small_project()
    source = base.data.inputs[0].source
    counts = replace(source, values=np.nan_to_num(2**source.values).round())
    return {
        "default": base,
        "fitted": replace(
            base,
            curve=CurveSettings("fitted", tail="shuffles"),
            calling=CallSettings(rule="fdr"),
            scan=replace(base.scan, rule="cod"),
            edges=EdgeSettings("fitted"),
            simulation=SimulationSettings("reach"),
        ),
        "published": base.with_network_preset(True)
        .with_pairs_preset(True)
        .with_pathway_preset(True),
        "rewired": replace(
            base, scan=replace(base.scan, by="difference"), edges=EdgeSettings("predictors")
        ),
        "counts": replace(
            base, dataset=base.data.with_input(0, source=counts), edges=EdgeSettings("spearman")
        ),
    }


def _numbers(value, where, found):
    if is_dataclass(value):
        for item in fields(value):
            if item.compare:
                _numbers(getattr(value, item.name), f"{where}.{item.name}", found)
    elif isinstance(value, tuple | list):
        for part in value:
            _numbers(part, where, found)
    elif isinstance(value, np.ndarray | float | int):
        found[where].append(np.ravel(value).astype(float))


def fingerprints(names=None):
    prints = {}
    for name, project in variants().items():
        if names and name not in names:
            continue
        results = finished(project)
        earlier = set()
        for step in STEPS:
            if (result := results.result(step, project)) is None:
                continue
            raised = {f"{j.step.name} {j.step.version}" for j in step.of(project).lineage()}
            raised = sorted(text for text in raised if not text.endswith(" 1"))
            found = defaultdict(list)
            own = [getattr(result, f.name) for f in fields(result)] if is_dataclass(result) else []
            if nested := [part for part in own if id(part) in earlier]:  # they have their own
                keys = [f.name for f in fields(result) if getattr(result, f.name) is nested[0]]
                result = replace(result, **dict.fromkeys(keys))
            earlier.add(id(results.result(step, project)))
            _numbers(result, step.name, found)
            for where, parts in found.items():
                values = np.nan_to_num(np.concatenate(parts), nan=0.5, posinf=2, neginf=-2)
                weighted = np.arcsinh(values * 100) @ (2 + np.sin(np.arange(len(values))))
                prints[f"{name}: {where} ({', '.join(raised)})"] = float(f"{weighted:.8g}")
    return prints


def recorded():
    return json.loads(RECORD.read_text()) if RECORD.exists() else {}


def drifted(old, new):
    return [
        key
        for key in old.keys() & new.keys()
        if not math.isclose(old[key], new[key], rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    ]


if __name__ == "__main__":
    before, now = recorded(), fingerprints()
    if changed := drifted(before, now):
        sys.exit("Raise the version of the steps whose numbers changed:\n" + "\n".join(changed))
    RECORD.write_text(json.dumps({key: before.get(key, now[key]) for key in now}, indent=0) + "\n")
