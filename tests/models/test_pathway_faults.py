"""Pathway files that are easily misread."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.pathway.fitting import bypassed, matched
from analysis.steps.data import PREPARE
from models.formats.pathway import is_pathway, parse_pathway, read_pathway, write_pathway
from models.formats.pathway.bnet import rule_signs
from models.formats.pathway.edge_list import as_typed
from models.pathway import Edge, Node, Pathway
from tests.helpers import REFERENCE

FAULTS = REFERENCE / "faults"
FILES = {
    "anchors.gpml": "MAP2K1 -> MAPK1; RAF1 -> MAPK1",
    "graphical.gpml": "RELA -> IL10",
    "binding.gpml": "EGF -> GRB2; EGFR -> GRB2; EGF -- EGFR",
    "carnival.tsv": "PTEN -| AKT1; AKT1 -> MTOR",
    "omnipath.tsv": "PTEN -| AKT1; AKT1 -> MTOR; MDM2 -| TP53",
    "mor.csv": "MYC -> TERT; MYC -| CDKN1A; TP53 -> MDM2",
    "weight.csv": "MYC -> TERT; MYC -| CDKN1A",
    "custom.sif": "EGFR -? SHC1; SHC1 -? GRB2; GRB2 -- SOS1",
    "entrez.sif": "7157 -- 4193; 4193 -- 1029",
    "ops.bnet": "B -> A; C -> A; A -> B; B -> B; C -> B; A -| C",
    "booleannet.txt": "NATP -| A1BG; AARS1 -| A1BG; A1BG -> NATP; ABCA3 -> NATP; AARS1 -> AARS1",
    "case.bnet": "SreA -| hapX; hapX -> HapX; HapX -| sreA; sreA -> SreA",
    "default.graphml": "A -| B; B -| C",
}
TEXTS = {
    "Node1,Sign,Node2,Weight\nA,-1,B,100\n": "A -| B",
    "source,target,weight\nA,B,0.9\nB,C,1\n": "A -? B; B -? C",
    "source,target,weight\nA,B,0.9\nB,C,-0.2\n": "A -> B; B -| C",
    "source,target,type\nA,B,Repression\nB,C,odd\n": "A -| B; B -? C",
    "ENTITYA\tTYPEA\tENTITYB\tTYPEB\tEFFECT\n"
    "MET\tsmallmolecule\tB\tprotein\tdown-regulates activity\n": "[MET] -| B",
    "source\ttarget\tis_directed\tis_stimulation\tis_inhibition\tconsensus_stimulation\tconsensus_inhibition\n"
    "A\tB\tTrue\tTrue\tTrue\tFalse\tTrue\nB\tC\tFalse\tFalse\tFalse\tFalse\tFalse\n": "A -| B; B -- C",
    "A = B = Random\n1: A* = not B\n": "B -| A",
    "targets, factors, probabilities\nA, B[-2] & !C, 0.5\n": "B -> A; C -| A",
    "A -> cAMP -| CAMP\n": "A -> [cAMP]; [cAMP] -| CAMP",
    "A\tpp\thsa:\nA\tpp\tB\n": "A -- B",
    '<Pathway><DataNode elementId="a" textLabel="A"><State/></DataNode>'
    '<DataNode elementId="b" textLabel="B"/>'
    '<Interaction><Point/><Point elementRef="b" arrowHead="Directed"/></Interaction></Pathway>': "A; B",
    '<pathway><entry id="1" name="hsa:" type="gene"/><entry id="2" name="mmu:22059" type="gene"/>'
    '<entry id="3" name="cpd:C1" type="compound"><graphics name="C1"/></entry>'
    '<relation entry1="1" entry2="2"/><relation entry1="3" entry2="2"><subtype name="activation"/>'
    "</relation></pathway>": "[C1] -> Trp53",
}


def lines(pathway):
    return set(as_typed(pathway).split("\n"))


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "p").write_text(text)
        return read_pathway(tmp_path / "p")

    return call


@pytest.mark.parametrize("name", FILES)
def test_files(name):
    assert is_pathway((FAULTS / name).read_text())
    assert lines(read_pathway(FAULTS / name)) == set(FILES[name].split("; "))


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_their_kinds(read, text):
    assert lines(read(text)) == set(TEXTS[text].split("; "))


def test_metabolites_match_no_gene_and_paths_through_them_survive(leukaemia):
    data = PREPARE.run(leukaemia)
    assert {"CAMP", "ROS1"} <= set(data.genes)
    pathway = matched(read_pathway(FAULTS / "metabolites.gpml"), data)
    unmeasured = [gene for gene in pathway.genes if data.index.find(gene) is None]
    assert unmeasured == ["[cAMP]", "[ROS]", "[DAG]", "[NADPH]"]
    assert as_typed(bypassed(pathway, unmeasured)) == "ADCY1 -> PRKACA"


def test_entrez_ids_match_the_data_but_numbered_nodes_do_not(read, leukaemia):
    data = PREPARE.run(leukaemia)
    assert matched(read_pathway(FAULTS / "entrez.sif"), data).genes == ("TP53", "MDM2", "CDKN2A")
    assert matched(read("1 pp 2\n2 pp 3\n"), data).genes == ("1", "2", "3")


def test_a_label_that_names_another_gene_is_listed(read):
    node = '<DataNode TextLabel="{}"><Xref Database="Entrez Gene" ID="{}"/></DataNode>'
    nodes = node.format("IL10", 3458) + node.format("p53", 7157) + node.format("any kinase", 25)
    pathway = read(f"<Pathway>{nodes}</Pathway>")
    assert pathway.genes == ("IFNG", "TP53", "ABL1")
    assert pathway.notes[0].endswith("other genes: IL10 as IFNG.")


def test_notes_of_one_thing(read):
    assert read("A\t1\tand1\nand1\t1\tC\n").notes[0].startswith("1 AND gate became")
    entries = '<entry id="1" name="hsa:25" type="gene"/><entry id="2" name="hsa:613" type="gene"/>'
    lost = '<relation entry1="1" entry2="2"><subtype name="missing interaction"/></relation>'
    assert read(f"<pathway>{entries}{lost}</pathway>").notes[0].endswith("kept: 1 relation.")


@pytest.mark.parametrize(
    ("rule", "function"),
    [
        ("maj(A, !B, C)", lambda a, b, c: a + (not b) + c > 1),
        ("any(A & B, !all(B, C))", lambda a, b, c: (a and b) or not (b and c)),
        ("sumgt(A, B, !C, 1)", lambda a, b, c: a + b + (not c) > 1),
        ("sumlt(A, B, C, 2)", lambda a, b, c: a + b + c < 2),
        ("sumis(A, B, C, 1)", lambda a, b, c: a + b + c == 1),
        ("A AND NOT (B || ~C)", lambda a, b, c: a and not (b or not c)),
    ],
)
def test_signs_are_those_of_the_truth_table(rule, function):
    expected = {}
    for i, name in enumerate("ABC"):
        changes = {
            bool(function(*rest[:i], 1, *rest[i:])) - bool(function(*rest[:i], 0, *rest[i:]))
            for rest in product((0, 1), repeat=2)
        }
        expected[name] = sum(changes)
    assert rule_signs(rule) == expected


PIECES = ["#", "\x01", "\t", "\n", "\x0b", ",", ";", '"', "->", " -- ", "_x0041_", "<", "é", "Q"]
NAMES = st.lists(st.sampled_from(PIECES), max_size=3).map(lambda pieces: "".join(pieces).lstrip())


@settings(max_examples=30)
@given(NAMES, NAMES, NAMES)
def test_any_name_survives_export(tmp_path_factory, first, second, third):
    genes = (f"{first}A", f"{second}B", f"{third}C")
    pathway = Pathway("p", tuple(map(Node, genes)), (Edge(*genes[:2], -1),))
    copies = [parse_pathway(as_typed(pathway)).finish()]
    for suffix in (".tsv", ".csv", ".sif", ".graphml"):
        path = tmp_path_factory.getbasetemp() / f"p{suffix}"
        write_pathway(pathway, path)
        copies.append(read_pathway(path))
    for copy in copies:
        assert (copy.genes, copy.edges) == (genes, pathway.edges)
