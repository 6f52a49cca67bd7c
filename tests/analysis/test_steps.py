"""The table of steps against the functions that it names, and each method against its version."""

import inspect
import typing
from pkgutil import resolve_name

import pytest

from analysis.results import Job
from analysis.steps import STEPS
from analysis.steps.data import STUDY
from tests import versions
from tests.helpers import small_project


def fits(value, annotation):
    if isinstance(value, Job):
        return value.step.kind in (annotation, *typing.get_args(annotation))
    if origin := typing.get_origin(annotation):
        if origin in (typing.Union, type(int | None)):
            return any(fits(value, kind) for kind in typing.get_args(annotation))
        return isinstance(value, origin)
    return isinstance(value, annotation)


@pytest.mark.parametrize("step", [STUDY, *STEPS], ids=lambda step: step.name)
def test_a_steps_inputs_are_its_functions_typed_arguments(step):
    signature = inspect.signature(resolve_name(step.function))
    job = step.of(small_project())
    assert signature.parameters.keys() - {"monitor"} == job.inputs.keys()
    for name, value in job.inputs.items():
        assert fits(value, signature.parameters[name].annotation), name
    if step is not STUDY:
        assert signature.return_annotation == step.kind
        assert all(STEPS.index(needed.step) < STEPS.index(step) for needed in job.needs())


def test_no_methods_numbers_change_without_its_version():
    recorded = versions.recorded()
    now = versions.fingerprints()
    assert not versions.drifted(recorded, now), "Raise the version of these steps."
    assert now.keys() <= recorded.keys(), "Record the new versions: python -m tests.versions"


def test_a_drift_would_be_noticed(monkeypatch):
    monkeypatch.setattr("analysis.coexpression.fitted.Choice.value", lambda _, r2: r2[..., 0])
    drifted = versions.drifted(versions.recorded(), versions.fingerprints(["fitted"]))
    assert any("screen" in key for key in drifted)
