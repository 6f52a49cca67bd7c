import errno
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from analysis import saving
from analysis.results import Computation
from analysis.saving import load, same_numbers, save
from analysis.steps import STEPS
from analysis.steps.coexpression import CALLS, PAIR, SCREEN
from analysis.steps.data import PREPARE
from analysis.steps.genes import GENE_TEST
from analysis.steps.library import SHELF
from analysis.steps.network import ANNOTATION, EDGE_SCORES, HEAT_MAP, SHAPE
from analysis.steps.pathway import RANKING, STABILITY
from models.coexpression_settings import CallSettings
from models.errors import InputError
from models.formats.migration.data import RECIPE
from models.formats.replacing import replacing
from models.monitor import SILENT
from models.recipe import Recipe
from models.results.ranking_table import finding
from tests.helpers import REFERENCE, assert_same, finished, loaded, small_project


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def work():
    project = small_project()
    return project, finished(project)


@pytest.fixture
def saved(work, tmp_path):
    save(*work, tmp_path / "a.coexpath")
    return tmp_path / "a.coexpath"


def test_everything_comes_back(work, saved):
    project, results = loaded(saved)
    assert_same(project, work[0])
    for step in set(STEPS) - {SHELF}:  # which needs real genes; the examples hold it
        assert results.result(step, project) is not None, step.name
        assert_same(results.result(step, project), work[1].result(step, work[0]), where=step.name)
    save(project, results, again := saved.with_name("b.coexpath"))
    assert again.read_bytes() == saved.read_bytes()


def test_the_file_is_plain_json_and_arrays(saved):
    with zipfile.ZipFile(saved) as archive:
        for name in archive.namelist():
            if name.endswith(".json"):
                json.loads(archive.read(name), parse_constant=pytest.fail)
            else:
                assert np.load(archive.open(name), allow_pickle=False).dtype.kind in "fiub"


def test_each_pathway_keeps_its_ranking_and_stale_results_go(work, saved):
    first = work[0]
    second = replace(
        first.with_new_pathway(first.pathway.without(["G3"])), calling=CallSettings(0.9)
    )
    more = Computation(second, work[1], SILENT)
    more.result(RANKING)
    save(second, more.results, saved)
    project, results = loaded(saved)
    views = (replace(project, active_pathway=i) for i in (0, 1))
    assert [len(results.result(RANKING, view)[0].genes) for view in views] == [4, 3]
    assert results.latest(SCREEN, project) is not None
    assert results.latest(CALLS, project) is None


def edited(path, member, old, new):
    def change(members):
        assert old.encode() in members[member]
        members[member] = members[member].replace(old.encode(), new.encode())

    return rewritten(path, change)


def test_a_setting_changed_in_the_file_outdates_its_results_alone(work, saved):
    found = load(edited(saved, "project.json", '"method": "fitted"', '"method": "cod-b"'))
    project, results = found.project, found.results
    assert results.result(PAIR, project).settings.method == "cod-b"
    assert results.result(SCREEN, project) is results.result(CALLS, project) is None
    assert results.latest(SCREEN, project).settings.method == "fitted"
    assert PAIR in found.changed and GENE_TEST not in found.changed
    assert "fitting the curve" in found.news and "screening the pairs" in found.news
    assert_same(results.result(RANKING, project), work[1].result(RANKING, work[0]))


def test_data_changed_in_the_file_outdates_everything(work, saved):
    np.save(other := io.BytesIO(), work[0].data.inputs[0].source.values[::-1].copy())
    found = load(
        rewritten(saved, lambda members: members.update({"arrays/0.npy": other.getvalue()}))
    )
    assert found.results.result(RANKING, found.project) is None
    assert_same(found.results.result(GENE_TEST, found.project), GENE_TEST.run(found.project))


def test_an_older_method_is_run_again_and_only_a_change_is_news(work, tmp_path, monkeypatch):
    project, results = work
    path = tmp_path / "old.coexpath"
    monkeypatch.setitem(saving.VERSIONS, GENE_TEST.name, 0)
    save(project, results, path)
    assert load(path).news == ""
    older = Computation(project, results)
    test = older.require(GENE_TEST)
    older.keep(GENE_TEST.of(project), replace(test, t=test.t * 2))
    save(project, older.results, path)
    found = load(path)
    assert GENE_TEST in found.changed and PREPARE not in found.changed
    assert_same(found.results.result(GENE_TEST, found.project), test)


def test_an_unreadable_result_costs_nothing_else(work, saved):
    found = load(edited(saved, "results.json", '"betweenness"', '"between"'))
    assert found.unreadable == (SHAPE, ANNOTATION)  # the latter holds the former
    for step in STEPS:
        assert_same(found.results.result(step, found.project), work[1].result(step, work[0]))


@pytest.mark.parametrize("member", ["results.json", "inputs.json"])
def test_unreadable_results_never_cost_the_work(work, saved, member):
    found = load(rewritten(saved, lambda members: members.update({member: b"{"})))
    assert_same(found.project, work[0])
    assert found.results.result(RANKING, found.project) is None
    assert found.news


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"min_cod"', '"least_cod"', "CallSettings has the unknown least_cod and lacks min_cod"),
        ('"seed": 0', '"seed": 0.5', "whole number"),
        ('"directed": true', '"directed": "false"', "true or false"),
        ('"order": 4', '"order": 1', "Order k must lie between"),
    ],
)
def test_a_setting_never_takes_a_default_in_silence(saved, old, new, words):
    with pytest.raises(InputError, match=words):
        load(edited(saved, "project.json", old, new))


@pytest.mark.parametrize("name", ["results", "leukemia", "bladder"])
def test_format_1_keeps_every_number_and_saves_as_format_2(name, tmp_path):
    path = REFERENCE / f"format-1-{name}.coexpath"
    found = load(path)
    assert found.news == ""
    save(found.project, found.results, again := tmp_path / "again.coexpath")
    project, results = loaded(again)
    with zipfile.ZipFile(path) as archive:
        for entry in json.loads(archive.read("results.json")):
            step = next(step for step in STEPS if step.name == entry["step"])
            result = results.result(step, replace(project, reverse=entry["reverse"]))
            assert result is not None, step.name
            for key, value in entry["value"].items() if isinstance(entry["value"], dict) else ():
                if isinstance(value, str) and value.endswith(".npy"):
                    now = getattr(result, {"false": "by_chance"}.get(key, key))
                    assert same_numbers(np.load(archive.open(value)), now), (step.name, key)
    for step in (PREPARE, GENE_TEST, HEAT_MAP, PAIR):
        assert same_numbers(results.result(step, project), step.run(project)), step.name


def test_a_covariate_of_format_1_now_reaches_the_edges_and_opening_says_so():
    found = load(REFERENCE / "format-1-covariate.coexpath")
    assert [item.column for item in found.project.covariates] == ["batch"]
    assert EDGE_SCORES in found.changed and GENE_TEST not in found.changed
    assert SCREEN in [job.step for job in found.pending]


def test_a_project_of_format_2_opens_whole():
    found = load(REFERENCE / "format-2.coexpath")
    assert not found.unreadable
    expected = small_project()
    assert_same(replace(found.project, pins=expected.pins), expected)
    assert found.project.pins.pushes == (expected.pushes,)
    assert found.results.result(RANKING, found.project)[0].genes == expected.pathway.genes


def test_a_newer_format_is_refused(saved):
    rewritten(saved, lambda members: members.update({"project.json": json.dumps({"format": 99})}))
    with pytest.raises(InputError, match="newer version"):
        loaded(saved)


def test_a_pickled_array_is_never_loaded(saved):
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    rewritten(saved, lambda members: members.update({"arrays/0.npy": pickled.getvalue()}))
    with pytest.raises(InputError, match="damaged"):
        loaded(saved)


def test_damage_anywhere_is_noticed_or_harmless(work, saved):
    whole, rng, noticed = saved.read_bytes(), np.random.default_rng(0), 0
    for turn, at in enumerate(rng.integers(len(whole), size=90).tolist()):
        content = whole[:at] + (bytes([whole[at] ^ 1 << turn % 8]) + whole[at + 1 :]) * (
            turn % 9 > 0
        )
        saved.write_bytes(content)
        try:
            found = load(saved)
            assert_same(found.project, work[0])
            noticed += bool(found.news)
        except InputError as error:
            noticed += "a.coexpath: it is damaged" in str(error)
        assert saved.read_bytes() == content
    assert noticed > 45


def test_an_array_that_lies_about_its_size_is_refused(saved):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(lie := io.BytesIO(), header)
    rewritten(saved, lambda members: members.update({"arrays/0.npy": lie.getvalue()}))
    with pytest.raises(InputError, match="damaged"):
        loaded(saved)


@pytest.mark.parametrize(
    ("number", "words"),
    [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EACCES, "read-only")],
)
def test_a_failed_write_leaves_the_old_file(saved, number, words):
    before = saved.read_bytes()
    with pytest.raises(InputError, match=words), replacing(saved) as stream:
        stream.write(b"half")
        raise OSError(number, "")
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_the_results_of_format_1_open_whole():
    project, results = loaded(REFERENCE / "format-1-results.coexpath")
    expected = small_project()
    recipe = Recipe(species="human", names="first-release", **RECIPE)
    expected = replace(expected, dataset=expected.data.with_input(0, recipe=recipe))
    for part in (
        "dataset",
        "sheet",
        "grouping",
        "pathways",
        "pair_list",
        "gene_sets",
        "gene_notes",
    ):
        assert_same(getattr(project, part), getattr(expected, part))
    assert results.result(CALLS, project).screen is results.result(SCREEN, project)
    ranking = results.result(RANKING, project)[0]
    assert finding(ranking, results.result(STABILITY, project)) == (
        "Holding G0 down brings 3.15 of the 4 differing genes to the level of well. With each gene's "
        "samples shuffled it scores 1.8, against 3.1. It stays among the best five in 100% of 200 resamples."
    )


def test_a_project_of_format_1_opens_whole():
    project = loaded(REFERENCE / "format-1.coexpath")[0]
    first, second = project.data.inputs
    np.testing.assert_array_equal(first.source.values, [[6.5, 7.25, np.nan], [3, 4, 5]])
    assert (first.source.origin.platform, second.recipe.scale) == ("GPL96", "take-log")
    assert second.annotation.symbols["1"] == "TP53"
    assert [group.samples for group in project.design.groups] == [("GSM1",), ("GSM2",)]
    assert (project.pathway.nodes[0].options, project.pathway.markers) == (
        ("ABL1", "BCR"),
        ("MYC",),
    )
    assert (project.pathway.edits[0].level, project.pathway.barred) == (-1, (("TP53", 1),))
    assert [edge.directed for edge in project.pathway.edges] == [True, True, False]
    assert (project.pair_list.pairs, project.curve.method, project.seed) == (
        (("A", "B"),),
        "fitted",
        7,
    )
