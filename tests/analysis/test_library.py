"""Groups in maps, the library, known edges and the grid."""

import random
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.library.changes import Changes
from analysis.library.known import pathway_around, with_genes
from analysis.library.opening import fitted, library_pathways, with_library_pathway
from analysis.network.onward import pathway_of
from analysis.opening.pathways import readied, with_pathway
from analysis.pathway.fitting import trimmed
from analysis.pathway.layout import arranged
from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.library import SHELF
from analysis.steps.targets import TARGET_DETAIL
from models.errors import InputError
from models.expression import Dataset, Input, Source
from models.formats import knowledge
from models.formats.gene_tables import orthologues, symbols_of
from models.formats.library import closest_map, library
from models.formats.pathway import gpml, parse_pathway, read_pathway, write_pathway, xml
from models.formats.pathway.edge_list import as_typed
from models.monitor import SILENT
from models.pathway import BOX, Edge, Node, Pathway
from models.project import Project
from models.samples import Grouping, Sheet
from tests.helpers import OUTSIDE, small_project


def drawn(groups, lines):
    """GPML. Each group is a list of labels, and each line joins two groups by their numbers."""
    parts = []
    for number, labels in enumerate(groups):
        parts.append(f'<Group GroupId="g{number}" GraphId="e{number}"/>')
        for label in labels:
            kind = "Metabolite" if label.islower() else "Protein"
            parts.append(f'<DataNode TextLabel="{label}" Type="{kind}" GroupRef="g{number}"/>')
    for start, end in lines:
        points = f'<Point GraphRef="e{start}"/><Point GraphRef="e{end}" ArrowHead="Arrow"/>'
        parts.append(f"<Interaction>{points}</Interaction>")
    return f"<Pathway>{''.join(parts)}</Pathway>"


def read(groups, lines):
    return gpml.read(xml.parse(drawn(groups, lines))).finish()


def planted(genes, raised):
    """Six against six, with these genes raised by so much."""
    values = np.random.default_rng(0).normal(8, 0.3, (len(genes), 12))
    for gene, change in raised.items():
        values[genes.index(gene), 6:] += change
    samples = tuple(f"S{i}" for i in range(12))
    return Computation(
        Project(
            Dataset((Input(Source("planted.tsv", tuple(genes), samples, values)),)),
            sheet=Sheet({"state": {s: "ab"[i // 6] for i, s in enumerate(samples)}}),
            grouping=Grouping("state", "a", "b"),
        )
    )


@pytest.fixture(scope="module")
def work(leukaemia):
    known = Computation(replace(leukaemia, pathways=(Pathway(),)))
    known.require(SHELF)
    return known


def test_a_family_is_one_node_with_one_arrow():
    pathway = read(["ABC", "DE"], [(0, 1)])
    assert [node.options for node in pathway.nodes] == [("A", "B", "C"), ("D", "E")]
    assert as_typed(pathway) == "A -> D"


def test_a_member_with_lines_of_its_own_stays_and_shares_its_groups():
    pathway = read(["ABC", "D", "A", "E"], [(0, 1), (3, 2)])
    assert {node.members for node in pathway.nodes} == {("A",), ("B", "C"), ("D",), ("E",)}
    assert {edge.ends for edge in pathway.edges} == {("A", "D"), ("B", "D"), ("E", "A")}


def test_a_cofactor_does_not_join_two_complexes():
    pathway = read([["A", "gtp"], ["B", "gtp"], "C", "D"], [(2, 0), (1, 3)])
    assert {edge.ends for edge in pathway.edges} == {("C", "A"), ("B", "D")}


@given(
    st.lists(st.sets(st.sampled_from("ABCDEFG"), min_size=1).map(sorted), min_size=4, max_size=4),
    st.lists(st.sampled_from(list(combinations(range(4), 2))), max_size=5),
)
def test_collapsing_neither_invents_nor_loses_an_edge(groups, lines):
    expected = {
        ends
        for start, end in lines
        for ends in product(groups[start], groups[end])
        if not set(ends) <= set(groups[start]) & set(groups[end])
    }
    assert {edge.ends for edge in read(groups, lines).gene_edges()} == expected


def test_merged_nodes_stand_only_for_genes_that_have_the_edges_of_both():
    nodes = Node("A", options=("A", "B", "C")), Node("D", options=("D", "C", "B")), Node("E")
    pathway = Pathway(nodes=nodes)
    assert pathway.renamed({"A": "B", "D": "B"}).nodes[0].options == ("C", "B")
    assert pathway.renamed({"A": "E"}).nodes[0].options == ()


@pytest.mark.outside
def test_the_cell_cycle_is_no_hairball():
    pathway = read_pathway(OUTSIDE / "pathways/gpml/WP179.gpml")
    assert len(pathway.edges) < 150 < 400 < len(pathway.gene_edges())


def test_a_family_takes_its_most_informative_gene(tmp_path):
    study = planted([f"G{i}" for i in range(60)], {"G2": 1, "G3": -3})
    (path := tmp_path / "map.gpml").write_text(drawn([["G99", "G1", "G2", "G3"], ["G9"]], [(0, 1)]))
    project = study.project
    assert with_pathway(project, path).pathway.genes == ("G3", "G9")
    first = with_pathway(project, path, informative=False).pathway
    assert first.genes == ("G1", "G9")
    assert with_pathway(replace(project, grouping=None), path).pathway.genes == ("G1", "G9")
    own = first.moved({"G1": (3, 7), "G9": (500, 900)})
    write_pathway(own, tmp_path / "own.graphml")
    again = with_pathway(project, tmp_path / "own.graphml").pathway
    assert [(n.gene, n.x, n.y) for n in again.nodes] == [("G1", 3, 7), ("G9", 500, 900)]


def test_a_maps_unsigned_edge_takes_its_known_sign(work, tmp_path):
    entries = "".join(f'<entry id="{n}" name="hsa:{n}" type="gene"/>' for n in (3717, 6772))
    edge = '<relation entry1="3717" entry2="6772"><subtype name="phosphorylation"/></relation>'
    (path := tmp_path / "map.xml").write_text(f"<pathway>{entries}{edge}</pathway>")
    for informative, sign in ((True, 1), (False, 0)):
        project = with_pathway(work.project, path, SILENT, work.results, informative)
        assert project.pathway.edges == (Edge("JAK2", "STAT1", sign),)


def test_bypassing_leaves_out_currency_and_hubs():
    hub = "\n".join(f"S{i} -> cAMP -> T{i}" for i in range(6))
    pathway = parse_pathway(f"A -> ATP -> B -> DAG -| C -- D\n{hub}").finish()
    ready = trimmed(pathway, {gene for gene in pathway.genes if "[" not in gene})
    assert as_typed(ready) == "B -| C"
    assert "too many genes: [ATP], [cAMP]" in ready.notes[1]
    with pytest.raises(InputError, match="no arrow joins"):
        trimmed(pathway, {"A", "D"})


def test_one_step_readies_an_opened_file(work):
    pathway = parse_pathway("abl1 -> NOTHERE -| myc\nBAD -- MYC\nJAK2").finish()
    assert as_typed(readied(work, pathway)) == "ABL1 -| MYC"


def test_every_map_of_the_library_is_a_usable_model():
    assert len(library()) > 400
    for map in library().values():
        pathway = map.pathway()
        assert map.genes <= symbols_of("human")
        assert len(map.genes) == sum(len(node.members) for node in pathway.nodes), map.id
        assert not pathway.unconnected
        graph = nx.Graph(edge.ends for edge in pathway.edges)
        assert max(len(part) for part in nx.connected_components(graph)) >= 8
        assert len({(node.x, node.y) for node in pathway.nodes}) == len(pathway.nodes)


def test_the_librarys_pathways_come_ready_to_simulate(work, monkeypatch):
    monkeypatch.setattr("analysis.library.opening.KEEPS_LAYOUT", 0)
    measured = set(work.require(PREPARE).genes)
    found = dict(library_pathways(work))
    assert len(found) > 380
    for pathway in found.values():
        assert measured >= {gene for node in pathway.nodes for gene in node.members}
        assert pathway.edges and not pathway.unconnected


def test_an_id_opens_the_librarys_pathway_once_unless_a_file_has_that_name(
    work, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    project = with_pathway(work.project, Path("wp179"), results=work.results)
    assert project.pathway.name == "Cell cycle (WP179)"
    assert with_pathway(project, Path("WP179"), results=work.results) == project
    with pytest.raises(InputError, match="WP1 is not among the library's"):
        with_pathway(project, Path("WP1"))
    Path("WP179").write_text("A -> B")
    assert with_pathway(Project(), Path("WP179")).pathway.genes == ("A", "B")


def test_a_chosen_target_stands_for_its_family(work):
    family = next(n for n in with_library_pathway(work, "WP179").pathway.nodes if n.options)
    other = next(gene for gene in family.options if gene != family.gene)
    assert other in with_library_pathway(work, "WP179", keeping=[other]).pathway.genes


@pytest.mark.parametrize(("species", "p53"), [("mouse", "Trp53"), ("rat", "Tp53")])
def test_rodents_get_their_own_genes(species, p53):
    genes = sorted({*sorted(orthologues(species))[::3], p53, "Mdm2"})
    pathway = fitted(library()["WP179"], planted(genes, {}).require(PREPARE), {})
    assert Edge("Mdm2", p53, -1) in pathway.edges


def test_a_planted_pathway_comes_first_and_noise_claims_nothing():
    genes = sorted(set().union(*(map.genes for map in library().values())))
    small = min(library().values(), key=lambda map: len(map.genes))
    shelf = planted(genes, dict.fromkeys(small.genes, -2)).require(SHELF)
    assert shelf.ids[0] == small.id
    assert set(shelf.leading[0].split(", ")) <= {f"{g} ↓" for g in small.genes}
    noise = planted(genes, {}).require(SHELF)
    assert "hint at most" in noise.finding
    assert abs(np.corrcoef(noise.score, noise.size)[0, 1]) < 0.25


def test_data_without_the_librarys_genes_says_so():
    with pytest.raises(InputError, match="human, mouse and rat"):
        SHELF.run(small_project())


def test_a_gene_set_finds_its_pathway():
    assert closest_map("Anything (WP179)", ()).id == "WP179"
    assert closest_map("Mine (WP1)", sorted(library()["WP254"].genes)[::2]).id == "WP254"
    assert closest_map("Mine", {"TP53", "MDM2"}) is None


def test_known_links_count_their_maps():
    drawing = [
        map.id
        for map in library().values()
        if any(e.ends == ("MDM2", "TP53") for e in map.pathway().gene_edges())
    ]
    link = knowledge.known_links()["MDM2", "TP53"]
    assert (link.sign, link.maps) == (-1, len(drawing))
    assert "MAP2K1" in knowledge.regulators()


def test_signalling_leads_the_drugs_upstream():
    genes = sorted({target for _, target, _ in knowledge.pathway_footprints()} | {"STAT1"})
    responding = {t: 2 * np.sign(w) for s, t, w in knowledge.pathway_footprints() if "JAK" in s}
    study = planted(genes, responding)
    study.change(target="STAT1")
    assert study.require(TARGET_DETAIL).drugs[0].through.startswith("Inhibit JAK")


@pytest.mark.parametrize("gene", ["ABL1", "RELA", "JAK2"])
def test_a_built_pathway_has_only_known_edges_around_its_target(work, gene):
    pathway = pathway_around(gene, Changes.of(work))
    human = work.require(PREPARE).index
    graph = nx.Graph(edge.ends for edge in pathway.edges)
    assert 10 <= len(pathway.nodes) <= 30 and gene in graph and nx.is_connected(graph)
    for edge in pathway.edges:
        ends = tuple(human.human_symbol(human.find(end)) for end in edge.ends)
        assert knowledge.known_links()[ends].sign == edge.sign


def test_a_gene_without_known_edges_or_values_is_refused(work):
    changes = Changes.of(work)
    linked = {gene for ends in knowledge.known_links() for gene in ends}
    lone = next(changes.targets.genes[p] for s, p in changes.place_of.items() if s not in linked)
    with pytest.raises(InputError, match="No known edge"):
        pathway_around(lone, changes)
    with pytest.raises(InputError, match="no values"):
        pathway_around("NOTHERE", changes)


def test_sent_genes_get_known_edges_and_drawn_edges_stay(work):
    own = Pathway(nodes=(Node("JAK2"), Node("STAT1", 150), Node("MDM2", 300)))
    project = with_genes(Computation(work.project.with_pathway(own), work.results), ["tp53"])
    assert Edge("MDM2", "TP53", -1) in project.pathway.edges
    assert all("TP53" in edge.ends for edge in project.pathway.edges)
    sent = pathway_of(work.require(STUDY), ["JAK2", "STAT1", "RPL11"], 0, SILENT)
    assert Edge("JAK2", "STAT1") in sent.edges
    assert {edge.target for edge in sent.edges if edge.suggested} == {"RPL11"}


@pytest.mark.parametrize("size", [9, 17, 70])
def test_the_grid_is_wide_has_no_overlap_and_keeps_edges_short(size):
    genes = [f"G{i}" for i in range(size)]
    chain = random.Random(size).sample(genes, size)
    edges = tuple(map(Edge, chain, chain[1:], strict=False))
    pathway = arranged(Pathway(nodes=tuple(map(Node, genes)), edges=edges), effort=0.3)
    at = {node.gene: np.array([node.x, node.y]) for node in pathway.nodes}
    assert all((np.abs(a - b) > BOX).any() for a, b in combinations(at.values(), 2))
    width, height = np.ptp(list(at.values()), axis=0)
    assert width > 1.5 * height
    assert np.median([np.hypot(*(at[e.source] - at[e.target])) for e in edges]) < 180
    assert arranged(pathway, effort=0.3) == pathway
