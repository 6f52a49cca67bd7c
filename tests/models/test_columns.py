"""Tables as programs and providers write them, with much beside the samples."""

import numpy as np
import pandas as pd
import pytest

from models.errors import InputError
from models.expression import Choices
from models.formats.expression import read_expression

RNG = np.random.default_rng(0)
SAMPLES = ["WT_1", "WT_2", "WT_3", "KO_1", "KO_2", "KO_3"]
GENES = [f"ENSG{i:011}" for i in range(300)]
COUNTS = pd.DataFrame(
    RNG.poisson(2 ** (RNG.normal(7, 2.5, (300, 1)) + RNG.normal(0, 0.3, (300, 6)))), GENES, SAMPLES
)
FPKM = (COUNTS / RNG.uniform(9, 90, (300, 1))).round(3)
WHOLE = RNG.integers(1, 5000, 300)


def named(table, form):
    return table.rename(columns=form.format)


def text(*tables, **options):
    return pd.concat(tables, axis=1).to_csv(sep="\t", index_label="gene_id", **options)


def extra(**columns):
    return pd.DataFrame(columns, GENES)


@pytest.fixture
def read(tmp_path):
    def call(content, name="data.txt", **choices):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_expression(tmp_path / name, Choices(**choices)).content

    return call


def two_lines(upper, lower, *tables):
    lines = ["\t".join(upper), "\t".join(lower), text(*tables, header=False)]
    return "\n".join(lines)


TESTED = extra(baseMean=COUNTS.mean(axis=1), log2FoldChange=0.5, lfcSE=0.1, pvalue=0.2, padj=0.3)
BESIDE = {
    "a suffix": text(named(FPKM, "{}_fpkm"), named(COUNTS, "{}_count")),
    "a prefix": text(named(FPKM, "TPM.{}"), named(COUNTS, "ReadCount.{}")),
    "brackets": text(named(COUNTS, "{} (counts)"), named(FPKM, "{} (RPKM)")),
    "unmarked counts": text(COUNTS, named(FPKM, "{}_FPKM")),
    "normalised values": text(named(FPKM, "norm.{}"), COUNTS),
    "the same names twice": text(FPKM, COUNTS),
    "names that R made unique": text(COUNTS, named(FPKM, "{}.1")),
    "merged cells above": two_lines(
        ["", "Raw counts", *[""] * 5, "FPKM", *[""] * 5], ["gene_id", *SAMPLES * 2], COUNTS, FPKM
    ),
    "measures below": two_lines(
        ["Hybridization REF", *SAMPLES * 2],
        ["gene", *["RPKM"] * 6, *["raw_counts"] * 6],
        FPKM,
        COUNTS,
    ),
    "a test's results": text(TESTED, COUNTS),
    "means of each measure": text(
        named(COUNTS, "{}_count"), named(FPKM, "{}_fpkm"), extra(WT_mean_count=COUNTS.mean(axis=1))
    ),
    "groups' means under their names": text(
        COUNTS, extra(WT=COUNTS.iloc[:, :3].mean(axis=1), KO=COUNTS.iloc[:, 3:].mean(axis=1))
    ),
    "a sum in another language": text(COUNTS, extra(合計=COUNTS.sum(axis=1))),
    "ids under any heading": text(extra(HGNC=WHOLE), COUNTS),
    "a word far down": text(COUNTS, extra(LG=[*range(1, 291), *"XY" * 5])),
    "a note far down": text(COUNTS, extra(Notes=[""] * 299 + ["check"])),
    "detection P-values": text(COUNTS, named(FPKM / 1e4, "{}.Detection Pval")),
    "row numbers after a filter": COUNTS.reset_index().set_axis(range(3, 903, 3)).to_csv(),
}


@pytest.mark.parametrize("form", BESIDE)
def test_only_the_samples_are_read(read, form):
    source = read(BESIDE[form])
    assert (list(source.ids), list(source.samples)) == (GENES, SAMPLES)
    np.testing.assert_array_equal(source.values, COUNTS)


@pytest.mark.parametrize(
    "names",
    [
        "SD_1 SD_2 SD_3 HFD_1 HFD_2 HFD_3",
        "WT_SD KO_SD HET_SD WT_HFD KO_HFD HET_HFD",
        "Total_1 Total_2 Total_3 IP_1 IP_2 IP_3",
        "Norm_1 Norm_2 Norm_3 Tum_1 Tum_2 Tum_3",
        "CT_d1 CT_d2 CT_d3 KO_d1 KO_d2 KO_d3",
        "CPM_a CPM_b CPM_c Veh_a Veh_b Veh_c",
        "RAW_a RAW_b RAW_c BMDM_a BMDM_b BMDM_c",
        "liver brain heart lung kidney spleen",
        "T1 T2 T3 T4 T5 Normal",
        "WT_1 WT_2 WT_3 WT_4 Heat_30min Liver_P",
        "a.AVG_Signal b.AVG_Signal c.AVG_Signal d.AVG_Signal e.AVG_Signal f.AVG_Signal",
        "A_logCPM B_logCPM C_logCPM D_logCPM E_logCPM F_logCPM",
        "P1_a P1_b P2_a P2_b P3_pre P3_post",
        "1 2 3 4 5 6",
    ],
)
def test_samples_with_misleading_names_stay(read, names):
    assert read(text(COUNTS.set_axis(names.split(), axis=1))).samples == tuple(names.split())


def test_the_user_has_the_last_word_and_sees_each_role(read):
    content = text(extra(HGNC=WHOLE, Note="x"), COUNTS)
    roles = [(column.name, column.role) for column in read(content).columns]
    assert roles[:4] == [
        ("gene_id", "id"),
        ("HGNC", "ignore"),
        ("Note", "ignore"),
        ("WT_1", "sample"),
    ]
    source = read(content, roles={"HGNC": "id", "gene_id": "symbol", "KO_3": "ignore"})
    assert (source.ids[0], source.symbols[0]) == (str(WHOLE[0]), GENES[0])
    assert list(source.samples) == SAMPLES[:5]
    np.testing.assert_array_equal(read(BESIDE["a suffix"], measure="FPKM").values, FPKM)


def test_maxquant_gives_its_lfq_columns_without_decoys(read):
    about = {
        "Gene names": [f"A{i};B{i}" for i in range(300)],
        "Peptide counts (all)": ["6", "6;2", "1"] * 100,
        "Score": FPKM["WT_1"],
        "Intensity": WHOLE,
        "Reverse": [""] * 298 + ["+", ""],
        "Potential contaminant": [""] * 299 + ["+"],
    }
    others = (named(COUNTS, f"{what} {{}}") for what in ("Peptides", "Intensity", "MS/MS count"))
    source = read(text(extra(**about), *others, named(COUNTS * 1e4, "LFQ intensity {}")))
    assert (list(source.samples), source.symbols[1]) == (SAMPLES, "A1")
    np.testing.assert_array_equal(source.values, COUNTS[:298] * 1e4)


def test_summary_rows_go_wherever_sorting_put_them(read):
    table = COUNTS.rename(index={GENES[7]: "__no_feature", GENES[99]: "N_ambiguous"})
    np.testing.assert_array_equal(read(text(table)).values, COUNTS.drop([GENES[7], GENES[99]]))


def test_repeats_of_a_sample_are_merged_and_members_of_a_group_are_not(read):
    twice = ["a1", "a1", "a2", "b1", "b2", "b2"]
    summed = COUNTS.T.groupby(twice).sum().T
    np.testing.assert_array_equal(read(text(COUNTS.set_axis(twice, axis=1))).values, summed)
    logs = np.log2(FPKM + 1).round(3)
    averaged = logs.T.groupby(twice).mean().T
    np.testing.assert_allclose(read(text(logs.set_axis(twice, axis=1))).values, averaged)
    for names in ("WT WT WT KO KO KO", "day0 day0 day1 day1 day3 day7"):
        assert len(read(text(COUNTS.set_axis(names.split(), axis=1))).samples) == 6


def test_a_qpcr_machines_wells_become_a_matrix(read):
    lines = ["Block Type,96-Well", "", "Well,Sample Name,Target Name,Task,CT,Ct Mean,Ct SD"]
    for sample, cycle in (("a", 20), ("b", 22)):
        for well, (gene, ct) in enumerate([("MYC", cycle), ("MYC", cycle + 1), ("IL6", cycle + 9)]):
            lines.append(f"{well + 1},{sample},{gene},UNKNOWN,{ct:.2f},{ct:.2f},0.1")
    lines += ["7,b,TNF,UNKNOWN,Undetermined,,", "8,,MYC,NTC,38.2,,"]
    source = read("\n".join(lines))
    assert (source.ids, source.samples) == (("MYC", "IL6", "TNF"), ("a", "b"))
    np.testing.assert_array_equal(source.values, [[20.5, 22.5], [29, 31], [np.nan, np.nan]])
    assert "ct" in source.hints


def test_tidy_data_becomes_a_matrix(read):
    tidy = COUNTS.rename_axis("gene").reset_index().melt("gene", var_name="sample")
    tidy.insert(2, "group", tidy["sample"].str[:2])
    np.testing.assert_array_equal(read(tidy.to_csv(index=False)).values, COUNTS)


@pytest.mark.parametrize(
    ("name", "title", "hints"),
    [
        ("GSE1_log10_signal.txt", "", ("log10",)),
        ("data_mrna_zscores.txt", "", ("z-scores",)),
        ("WT_vs_CT.txt", "", ("qpcr",)),
        ("LN_protein_coding.txt", "", ()),
        ("data.txt", "# natural log of the signal", ("ln",)),
        ("data.txt", "Table S2. Raw Ct values", ("ct",)),
        ("data.txt", "# sorted by -log10(p) and log2 fold change", ("ratios",)),
    ],
)
def test_what_a_file_says_of_itself(read, name, title, hints):
    assert read(f"{title}\n{text(FPKM)}", name).hints == hints


REFUSED = {
    "an Affymetrix CEL file": b"[CEL]\r\nVersion=3\r\n",
    "an Affymetrix CEL file,": b"\x40\0\0\0\x04\0\0\0" + bytes(99),
    "an HDF5 file, such as h5ad": b"\x89HDF\r\n\x1a\n" + bytes(99),
    "Matrix Market": "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 1 5\n",
    "an RDS or RData file": b"X\n\0\0\0\x03\0\x04",
    "sequencing reads": "@r1\nACGTACGTACGTACGTACGT\n+\nIIIIIIIIIIIIIIIIIIII\n",
    "a table of results": text(TESTED),
    "a table of results,": text(extra(WT=FPKM["WT_1"], KO=FPKM["KO_1"], logFC=0.5, FDR=0.1)),
    "it describes samples": "Run,tissue,age,MBases\n"
    + "".join(f"SRR{i},gut,4{i},9{i}\n" for i in range(9)),
    "Add a header line": text(COUNTS, header=False),
}


@pytest.mark.parametrize("message", REFUSED)
def test_other_things_are_refused_by_name(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])
