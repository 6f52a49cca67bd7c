import networkx as nx
import numpy as np
import pytest

from analysis.pathway.fitting import bypassed, matched, related
from analysis.steps.data import PREPARE
from models.errors import InputError
from models.formats.pathway import is_pathway, read_pathway, write_pathway
from models.formats.pathway.edge_list import as_typed
from models.pathway import Edge, Node, Pathway
from tests.helpers import OUTSIDE

KGML = """<?xml version="1.0"?><!DOCTYPE pathway SYSTEM "KGML.dtd"><pathway title="Map">
<entry id="1" name="hsa:25 hsa:613" type="gene"><graphics name="ABL1, ABL" x="10" y="10" width="46" height="17"/></entry>
<entry id="2" name="hsa:4609" type="gene"/><entry id="3" name="hsa:7157" type="gene"/>
<entry id="4" type="group"><component id="2"/><component id="3"/></entry>
<entry id="5" name="hsa:7157" type="gene"/><entry id="6" name="path:hsa1" type="map"/>
<relation entry1="1" entry2="4" type="PPrel"><subtype name="inhibition"/></relation>
<relation entry1="5" entry2="2" type="PPrel"><subtype name="binding/association"/></relation>
<relation entry1="5" entry2="6" type="PPrel"/></pathway>"""
GPML = """<Pathway xmlns="http://pathvisio.org/GPML/2013a" Name="W">
<DataNode TextLabel="p53" GraphId="a"><Xref Database="Entrez Gene" ID="7157"/></DataNode>
<DataNode TextLabel="B" GraphId="b" GroupRef="g"/><DataNode TextLabel="C" GroupRef="g"/><DataNode TextLabel="D" GraphId="d"/>
<Group GroupId="g" GraphId="gg"/><State GraphId="s" GraphRef="a"/>
<Interaction><Point GraphRef="s"/><Point GraphRef="gg" ArrowHead="Arrow"/><Anchor GraphId="n"/></Interaction>
<Interaction><Point GraphRef="n" ArrowHead="TBar"/><Point GraphRef="d"/></Interaction></Pathway>"""
GPML_2021 = """<Pathway title="W"><DataNode elementId="a" textLabel="A"/><DataNode elementId="b" textLabel="B" groupRef="g"/>
<Group elementId="g" groupRef="g2"/><Group elementId="g2"/><Interaction><Waypoints><Point elementRef="a" arrowHead="Undirected"/>
<Point elementRef="g2" arrowHead="Inhibition"/></Waypoints></Interaction></Pathway>"""
SBML = """<sbml xmlns:q="q"><q:qualitativeSpecies q:id="a" q:name="A"/><q:qualitativeSpecies q:id="B"/><q:transition>
<q:input q:qualitativeSpecies="a" q:sign="negative"/><q:output q:qualitativeSpecies="B"/></q:transition></sbml>"""
GRAPHML = '<graphml><graph edgedefault="undirected"><node id="A"/><node id="B"/><edge source="A" target="B"/></graph></graphml>'
FILES = {
    KGML: "ABL1 -| MYC; ABL1 -| TP53; TP53 -- MYC",
    GPML: "TP53 -> B; D -| B",
    GPML_2021: "A -| B",
    SBML: "A -| B",
    GRAPHML: "A -- B",
    "targets, factors\nv_C, (v_A & !v_B) | (v_A & !(v_B | v_D))\nv_B, (v_A & !v_C) | (!v_A & v_C)\n": "A -> C; B -| C; D -? C; A -? B; C -? B",
    "A pd B C\nB pp D\nE\n": "A -? B; A -? C; B -- D; E",
    "A\t1\tB\nB -1 C\n": "A -> B; B -| C",
    "A\t1\tand1\nB\t-1\tand1\nand1\t1\tC\n": "A -> C; B -| C",
    "A->B -| C, D\n\nHLA-A <- a # note\n": "A -> B; B -| C; B -| D; A -> HLA-A",
    "Source;Target;Effect\nA;B;Inhibits\n": "A -| B",
    "#node1\tnode2\tcombined_score\nA\tB\t0.9\nB\tA\t0.9\n": "A -- B",
}


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "p.txt").write_text(text)
        return read_pathway(tmp_path / "p.txt")

    return call


@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_formats(read, text):
    assert is_pathway(text)
    assert set(as_typed(read(text)).upper().split("\n")) == set(FILES[text].split("; "))


def test_kgml_keeps_its_options_and_says_what_it_left_out(read):
    pathway = read(KGML)
    assert pathway.nodes[0].options == ("ABL1", "BCR")
    assert "1 label of a map; 1 relation to something that is no gene" in pathway.notes[-1]
    assert pathway.topology.predictors == ((), (0,), (0,))  # the binding has no direction


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><pathway>&b;</pathway>', "entities"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "p.txt">]><pathway>&b;</pathway>', "entities"),
        (KGML[:300], "malformed or cut off"),
        ("targets, factors\nA, (B &\n", "line 2"),
        ("\n".join(f"G{i} -> H" for i in range(501)), "500 at most"),
    ],
    ids=range(5),
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_damage_gives_a_pathway_or_a_named_error(read, text):
    rng = np.random.default_rng(0)
    for _ in range(60):
        at = rng.integers(len(text))
        try:
            assert read(
                text[:at] + rng.choice(["", *'"(!\t\n,<>- ']) + text[at + rng.integers(12) :]
            ).nodes
        except InputError as error:
            assert str(error).startswith("p.txt")


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".sif", ".graphml"])
def test_export_then_import_keeps_the_pathway(tmp_path, suffix):
    genes = ("=A", 'B "b" <i>', "基因", "lone gene")
    edges = (
        Edge(*genes[:2]),
        Edge(genes[1], genes[0], -1),
        Edge(genes[2], genes[2], 0),
        Edge(genes[0], genes[2], 0, False),
    )
    placed = suffix == ".graphml"
    nodes = (Node(gene, 9.5 * i * placed, 0, (gene, "X") * placed) for i, gene in enumerate(genes))
    pathway = Pathway("p", tuple(nodes), edges)
    write_pathway(pathway, tmp_path / f"p{suffix}")
    assert read_pathway(tmp_path / f"p{suffix}") == pathway
    assert not placed or nx.read_graphml(tmp_path / "p.graphml").number_of_edges() == 4


def test_fitting_takes_the_first_measured_gene_and_bypasses_the_rest(read, leukaemia):
    pathway = read("abl1 -| X -| Y -> myc\nY -> X\nX -> abl1\nmyc -> BAD")
    pathway = Pathway("p", (*pathway.nodes, Node("Z", options=("Z", "figf", "BCR"))), pathway.edges)
    pathway = matched(pathway, PREPARE.run(leukaemia))
    assert pathway.genes == ("ABL1", "X", "Y", "MYC", "BAD", "VEGFD")
    assert (
        as_typed(bypassed(pathway.without(edges=[("Y", "X")]), {"X", "Y"}))
        == "MYC -> BAD\nABL1 -> MYC\nVEGFD"
    )
    assert (
        Edge("ABL1", "MYC", 0) in bypassed(pathway, {"X", "Y"}).edges
    )  # the loop gives both signs
    assert related(pathway, ["MYC"], True) == {"MYC", "BAD"}
    assert related(pathway, ["MYC"], False) == {"MYC", "X", "Y", "ABL1"}


@pytest.mark.outside
@pytest.mark.parametrize("model", ["014", "023", "070"])
def test_sbml_and_bnet_agree(model):
    first, second = (read_pathway(path) for path in (OUTSIDE / "pathways").glob(f"*/{model}_*"))
    assert (set(first.genes), set(first.edges)) == (set(second.genes), set(second.edges))


@pytest.mark.outside
@pytest.mark.parametrize(
    ("name", "size"),
    [("096", (20, 48)), ("008", (28, 45)), ("012", (101, 158)), ("070", (53, 104))],
)
def test_published_models_have_their_sizes(name, size):
    pathway = read_pathway(next((OUTSIDE / "pathways/bnet").glob(f"{name}_*")))
    assert (len(pathway.nodes), len(pathway.edges)) == size


@pytest.mark.outside
@pytest.mark.parametrize("name", ["Athaliana", "example.yEd"])
def test_graphml_agrees_with_networkx(name):
    path = OUTSIDE / f"pathways/graphml/{name}.graphml"
    graph = nx.DiGraph(nx.read_graphml(path))
    assert {edge.ends for edge in read_pathway(path).edges} == {
        (graph.nodes[a]["label"], graph.nodes[b]["label"]) for a, b in graph.edges
    }
