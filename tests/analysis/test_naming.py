"""Rows get their genes and their species, and human knowledge reaches them."""

import gzip

import numpy as np
import pandas as pd
import pytest

from analysis.preparation.naming import name_rows
from analysis.preparation.species import species_of_symbols
from analysis.steps.data import PREPARE
from models.errors import InputError
from models.expression import Input, Origin, Source
from models.formats.gene_tables import id_table, orthologues, platforms, probe_table, symbols_of
from models.genes import GeneIndex, describe_symbol
from models.recipe import Recipe
from resources import resource
from tests.helpers import OUTSIDE, opened


def named(ids, recipe=None, **facts):
    source = Source("x", tuple(ids), ("a",), np.zeros((len(ids), 1)), **facts)
    return name_rows(Input(source, Recipe(**recipe or {})))


@pytest.mark.parametrize(
    ("ids", "genes", "species", "transcripts"),
    [
        ("ENSG00000143384.14 ENSG00000159216 ENSG00000204209", "MCL1 RUNX1 DAXX", "human", False),
        ("ENSG00000141510|P53 MYC|ENSG00000136997.2 MSTRG.7|EGFR", "P53 MYC EGFR", "human", False),
        ("ENSMUSG00000059552_Trp53 gene:ENSMUSG00000022346", "Trp53 Myc", "mouse", False),
        ("ENSRNOG00000010756 ENSRNOG00000004500", "Tp53 Myc", "rat", False),
        ("ENSG00000141510|7157 ENSG00000136997_at", "TP53 MYC", "human", False),
        ("ENST00000269305.9 ENST00000445888", "TP53 TP53", "human", True),
        ("ENST00000000001.1|ENSG00000000001.1|-|-|ABC-201|ABC|99|lncRNA|", "ABC", "human", True),
        ("ENSMUST00000000001.4", "Gnai3", "mouse", True),
        ("NM_000546.6 NM_002467 NR_001526_1", "TP53 MYC TTTY17A", "human", True),
        ("22059_at 17869_at 13649_at", "Trp53 Myc Egfr", "mouse", False),
        ("24842 24577 24329", "Tp53 Myc Egfr", "rat", False),
        ("X1007_s_at X1053_at", "DDR1 RFC2", "human", False),
        ("1415670_PM_at 1415671_PM_at", "Copg1 Atp6v0d1", "mouse", False),
        ("gene-Trp53 gene-Myc|Myc Egfr|Egfr", "Trp53 Myc Egfr", "mouse", False),
        ("MIR4640///DDR1 TP53///LOC100130357", "DDR1 TP53", "human", False),
        ("ENSDARG00000035559", "ENSDARG00000035559", "", False),
        ("AT1G01010 AT1G01020", "AT1G01010 AT1G01020", "", False),
        ("mmu-miR-21a-5p", "mmu-miR-21a-5p", "mouse", False),
    ],
)
def test_ids_of_every_kind(ids, genes, species, transcripts):
    naming = named(ids.split())
    assert (naming.names, naming.species) == (genes.split(), species)
    assert naming.transcripts == transcripts


def test_no_coding_gene_is_lost_to_a_neighbour_that_shares_its_ensembl_id():
    ensembl = pd.read_csv(resource("genes/human_ensembl_symbol.tsv.gz"), sep="\t")
    genes = pd.read_csv(resource("genes/human_genes.tsv.gz"), sep="\t")
    real = genes[
        (genes["type"] == "protein-coding")
        & ~genes.symbol.str.startswith("LOC")
        & ~genes.name.str.contains("readthrough")
    ]
    coding = ensembl[ensembl.symbol.isin(real.symbol)].drop_duplicates()
    alone = coding.drop_duplicates("ensembl", keep=False)
    assert named(alone.ensembl.tolist()).names == alone.symbol.tolist()


@pytest.mark.parametrize("accession", platforms())
def test_each_platform_names_its_probes(accession):
    with gzip.open(resource(f"genes/platforms/{accession}.tsv.gz"), "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file.readlines(5000)[1:]]
    probes, genes = zip(*(row for row in rows if "/" not in row[1]), strict=True)
    naming = named([*probes, "no_such_probe"], origin=Origin(accession))
    assert (naming.names, naming.species) == ([*genes, ""], platforms()[accession].species)


@pytest.mark.parametrize("accession", ["GPL570", "GPL6885", "GPL10787", "GPL6247"])
def test_probes_tell_their_platform(accession):
    probes = list(probe_table(accession))[::50]
    assert named(probes).names == named(probes, origin=Origin(accession)).names


def test_feature_numbers_need_their_accession():
    numbers = [str(number) for number in range(1, 3000)]
    assert named(numbers).names == numbers
    assert named(numbers, origin=Origin("GPL99999"), id_name="ID_REF").names == numbers


@pytest.mark.parametrize("species", ["human", "mouse", "rat"])
def test_symbols_tell_their_species(species):
    symbols = sorted(symbols_of(species))
    for seed in range(3):
        assert (
            species_of_symbols(np.random.default_rng(seed).choice(symbols, 400).tolist()) == species
        )


def test_the_setting_comes_before_the_file_and_the_file_before_the_names():
    fish = [f"{stem}{n}{end}" for stem in ("zgc", "hox", "wu") for n in range(50) for end in "ab"]
    assert named(fish).species == ""
    assert named(["TP53"], origin=Origin(organism="Sus scrofa")).species == ""
    assert (
        named(["TP53"], {"species": "rat"}, origin=Origin(organism="Sus scrofa")).species == "rat"
    )
    assert named(["Trp53", "Myc"], {"names": "ids"}).species == "mouse"


def test_a_blank_in_the_files_own_symbols_is_filled():
    naming = named(["ENSG00000141510", "ENSG00000136997", "other"], symbols=("P53", "NA", ""))
    assert naming.names == ["P53", "MYC", ""]


def test_a_migrated_project_keeps_its_names():
    first = {"names": "first-release"}
    assert named(["1007_s_at", "1552256_a_at"], first).names == ["DDR1", "1552256_a_at"]
    assert named(["ENSMUSG00000059552", "A /// LOC1"], first).names == ["ENSMUSG00000059552", None]
    assert not named(["ENST00000269305"], first).transcripts


def test_the_mouses_mitochondrial_cox2_is_not_ptgs2():
    assert [id_table("entrez", "mouse")[key] for key in ("17709", "19225")] == ["mt-Co2", "Ptgs2"]


def found(index, genes, method, names):
    rows = (getattr(index, method)(name) for name in names.split())
    return " ".join("-" if row is None else genes[row] for row in rows)


def test_mouse_genes_are_reached_through_orthologues():
    genes = ("Trp53", "Ins1", "Ins2", "Ctgf", "Cxcl3", "Gapdhrt", "Gapdh", "Malat1", "mt-Co2")
    index = GeneIndex(genes, "mouse")
    assert (
        found(index, genes, "find_human", "TP53 INS CCN2 CXCL1 GAPDH MALAT1 MT-CO2 CXCL8")
        == "Trp53 Ins2 Ctgf Cxcl3 Gapdh Malat1 mt-Co2 -"
    )
    assert (
        found(index, genes, "find", "TRP53 p53 TP53 Ccn2 Cxcl1 ENSMUSG00000059552")
        == "Trp53 Trp53 Trp53 Ctgf - Trp53"
    )
    assert [index.human_symbol(row) for row in range(3)] == ["TP53", "", "INS"]
    assert (
        index.describe("Trp53")
        == describe_symbol("Trp53")
        == "Trp53 (human TP53): tumor protein p53"
    )


def test_old_human_symbols_are_todays():
    genes = ("IL8", "CDC2", "POLD1", "MT-ND1", "C1ORF112", "TP53", "P53")
    index = GeneIndex(genes, "human")
    assert (
        found(index, genes, "find_human", "CXCL8 CDK1 ND1 C1orf112 TP53")
        == "IL8 CDC2 MT-ND1 C1ORF112 TP53"
    )
    assert index.human_symbol(6) == ""
    assert index.describe("IL8") == "IL8 (now CXCL8): C-X-C motif chemokine ligand 8"


@pytest.mark.parametrize("species", ["mouse", "rat"])
def test_human_symbol_is_the_inverse_of_find_human(species):
    genes = tuple(
        np.random.default_rng(0).choice(sorted(symbols_of(species)), 8000, False).tolist()
    )
    index = GeneIndex(genes, species)
    symbols = {row: symbol for row in range(len(genes)) if (symbol := index.human_symbol(row))}
    assert all(index.find_human(symbol) == row for row, symbol in symbols.items())
    best = orthologues(species)
    assert {best[gene].human for gene in genes if gene in best} <= set(symbols.values())


def test_another_species_says_what_it_lacks():
    index = GeneIndex(("tp53",), "")
    assert (index.find("TP53"), index.find("p53"), index.find_human("TP53")) == (0, None, None)
    assert index.describe("tp53") == "tp53"
    with pytest.raises(InputError, match="bundled gene sets are for human, mouse and rat"):
        index.require_knowledge("gene sets")


@pytest.mark.outside
@pytest.mark.parametrize(
    ("name", "species", "least", "gene"),
    [
        ("GSE20986_series_matrix.txt.gz", "human", 19_000, "MCL1"),
        ("GSE24673_series_matrix.txt.gz", "human", 19_000, "RB1"),
        ("airway_counts.csv", "human", 12_000, "DAXX"),
        ("idep_BcellGSE71176_p53.csv", "mouse", 6_000, "Cdkn1a"),
        ("refseq_counts.csv", "human", 8_000, "A2M"),
        ("stringtie_gene_count_matrix.csv", "human", 12_000, "KHDC4"),
    ],
)
def test_the_labs_rows_are_named(name, species, least, gene):
    data = PREPARE.run(opened(OUTSIDE / "labs" / name))
    assert (data.species, gene in data.genes) == (species, True)
    assert len(symbols_of(species).intersection(data.genes)) > least


@pytest.mark.outside
def test_the_tables_agree_with_other_peoples_annotation():
    rsem = pd.read_csv(OUTSIDE / "labs/ERR188021.genes.results", sep="\t")
    salmon = pd.read_csv(OUTSIDE / "tables/salmon.merged.gene_counts.tsv", sep="\t")
    for ids, theirs in (
        (rsem["transcript_id(s)"].str.split(",").str[0], rsem.gene_id),
        (salmon.gene_id, salmon.gene_name),
    ):
        index = GeneIndex(tuple(theirs), "human")
        ours = enumerate(zip(ids, named(ids.tolist()).names, strict=True))
        same = [index.find_human(gene) == row for row, (key, gene) in ours if gene != key]
        assert np.mean(same) > 0.9


def test_a_symbol_is_taken_from_before_its_entrez_id():
    assert named(["TP53 (7157)", "MYC|4609"]).names == ["TP53", "MYC"]
