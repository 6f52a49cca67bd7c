"""One file a sample, as each program writes it, in folders and archives."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import pytest

from analysis.opening.data import with_files
from analysis.steps.data import PREPARE
from models.errors import Cancelled, InputError
from models.expression import Choices
from models.formats import archives
from models.formats.expression import read_expression
from models.monitor import Monitor
from models.project import Project
from tests.helpers import opened
from tests.models import geo_samples as geo
from tests.models.test_tables_as_saved import workbook

GENES = [f"ENSG{i:011}" for i in range(40)]
SAMPLES = ["wt1", "wt2", "wt10"]
COUNTS = np.random.default_rng(0).poisson(np.geomspace(0.5, 4000, 40)[:, None] * [1, 2, 3])
STAR = "".join(f"N_{what}\t9\t90000\t9\n" for what in ("unmapped", "multimapping", "noFeature"))
# A file's name, its head, each line, and its foot. {n} is the count, and {s} a few stray reads.
PROGRAMS = {
    "HTSeq": ("{}.htseq.counts", "", "{g}\t{n}", "__no_feature\t9\n__ambiguous\t9\n"),
    "HTSeq with symbols": ("{}_counts.txt", "", "{g}\tS{g}\t{n}", "__no_feature\t\t9\n"),
    "a comma too many": ("{}.csv", "", "{g},{n},", ""),
    "STAR, unstranded": ("{}_ReadsPerGene.out.tab", STAR, "{g}\t{n}\t{h}\t{h}", ""),
    "STAR, forward": ("{}ReadsPerGene.out.tab", STAR, "{g}\t{h}\t{n}\t{s}", ""),
    "STAR, reverse": ("{}/ReadsPerGene.out.tab", STAR, "{g}\t{h}\t{s}\t{n}", ""),
    "GDC": (
        "{}.rna_seq.augmented_star_gene_counts.tsv",
        "# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\tstranded_first\t"
        "stranded_second\ttpm_unstranded\tfpkm_unstranded\tfpkm_uq_unstranded\nN_unmapped\t\t\t9\t9\t9\t\t\t\n",
        "{g}\tS{g}\tlncRNA\t{n}\t{h}\t{h}\t1.5\t2.5\t3.5",
        "",
    ),
    "featureCounts": (
        "{}.featureCounts.txt",
        "# Program:featureCounts v2.0\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t/data/{}.bam\n",
        "{g}\t1;1\t5;90\t50;200\t+;+\t155\t{n}",
        "",
    ),
    "RSEM": (
        "{}.genes.results",
        "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM\n",
        "{g}\tT1,T2\t900.5\t800.5\t{n}.00\t1.5\t2.5",
        "",
    ),
    "salmon": (
        "{}/quant.sf",
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\n",
        "{g}\t900\t800.5\t1.5\t{n}.000",
        "",
    ),
    "kallisto": (
        "{}/out/abundance.tsv",
        "target_id\tlength\teff_length\test_counts\ttpm\n",
        "{g}\t900\t800.5\t{n}\t1.5",
        "",
    ),
    "NanoString": (
        "{}.RCC",
        "<Header>\nFileVersion,1.7\n</Header>\n\n<Code_Summary>\nCodeClass,Name,Accession,Count\n",
        "Endogenous,{g},NM_1.1,{n}",
        "Positive,POS_A(128),ERCC_1,9000\n</Code_Summary>\n\n<Messages>\n</Messages>\n",
    ),
    "a lab's own": ("{}.csv", "gene,{}_FPKM,{}_count\n", "{g},1.5,{n}", ""),
}


def files_of(program, genes=GENES):
    name, head, line, foot = PROGRAMS[program]
    files = {}
    for sample, counts in zip(SAMPLES, COUNTS.T, strict=True):
        lines = (
            line.format(g=g, n=n, h=n // 2, s=n // 50) for g, n in zip(genes, counts, strict=True)
        )
        text = head.replace("{}", sample) + "\n".join(lines) + "\n" + foot
        files[name.format(sample)] = text.encode()
    return files


def folder(files, path):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def zipped(files, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(files, path, mode="w"):
    with tarfile.open(path, mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return path


def assert_whole(source):
    assert (list(source.ids), list(source.samples)) == (GENES, SAMPLES)
    np.testing.assert_array_equal(source.values, COUNTS)
    assert "counts" in source.hints


@pytest.fixture
def read(tmp_path):
    return lambda files, *more: read_expression(folder(files, tmp_path / "run"), *more).content


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_programs_files_become_one_matrix(read, program, tmp_path):
    assert_whole(read(files := files_of(program)))
    paths = [tmp_path / "run" / name for name in files]
    assert_whole((project := opened(*paths)).data.inputs[0].source)
    with pytest.raises(InputError, match="holds one sample"):
        opened(paths[0], project=project)


def test_a_sheet_or_a_series_comes_with_the_files(tmp_path):
    sheet = b"sample,age,group\nwt1,3,normal\nwt2,5,tumour\nwt10,4,tumour\n"
    path = folder(files_of("HTSeq") | {"sheet.csv": sheet}, tmp_path / "run")
    for paths in ([path], list(path.iterdir())):
        assert [g.samples for g in opened(*paths).design.groups] == [("wt1",), ("wt2", "wt10")]
    files = dict(
        zip(("GSM1_a.txt", "GSM2_b.txt", "GSM3_c.txt"), files_of("HTSeq").values(), strict=True)
    )
    (tmp_path / "series.txt").write_text(geo.EMPTY_SERIES)
    project = opened(tarred(files, tmp_path / "raw.tar"), tmp_path / "series.txt")
    assert [len(group.samples) for group in project.design.groups] == [1, 2]


def test_transcripts_are_summed_before_the_filter(tmp_path):
    tp53 = ("ENST00000269305.9", "ENST00000445888.6", "ENST00000420246.6")
    for sample in "abc":
        lines = [f"{name}\t900\t800\t1.5\t6.5\n" for name in tp53]
        lines.append("ENST00000621592.8\t900\t800\t1.5\t19.5\n")
        (tmp_path / f"{sample}.sf").write_text(PROGRAMS["salmon"][1] + "".join(lines))
    data = PREPARE.run(opened(tmp_path))
    assert data.genes == ("TP53", "MYC")
    np.testing.assert_allclose(data.values[0], data.values[1])


def test_files_and_archives_give_the_same(tmp_path):
    files = files_of("HTSeq")
    packed = {f"{name}.gz": gzip.compress(content) for name, content in files.items()}
    for paths in (
        list(folder(files, tmp_path / "run").iterdir()),
        [zipped(files | {"__MACOSX/._wt1.htseq.counts": b"\0\5"}, tmp_path / "a.zip")],
        [tarred(packed, tmp_path / "GSE1_RAW.tar")],
        [tarred(files, tmp_path / "a.tgz", "w:gz")],
    ):
        assert_whole(with_files(Project(), paths).data.inputs[0].source)


def test_what_lies_beside_the_counts_is_passed_over_and_listed(read):
    files = files_of("RSEM")
    for name, content in files_of("RSEM", [f"ENST{i:011}" for i in range(40)]).items():
        files[name.replace("genes", "isoforms")] = content + b"ENST9\tT\t1\t1\t1\t1\t1\n"
    files |= {
        "sheet.csv": b"sample,group\nwt1,a\nwt2,b\n",
        "depths.txt": b"wt1\t5\nwt2\t7\n",
        "wt1.bam": gzip.compress(b"BAM\1"),
        "wt1.log": b"a\t1\nb\t2\n",
    }
    assert_whole(source := read(files))
    assert "6 other files not used" in source.notes[0]


def test_rows_are_matched_by_id_in_any_order_and_any_dress(read):
    files = files_of("HTSeq")
    lines = files["wt2.htseq.counts"].decode().splitlines()
    files["wt2.htseq.counts"] = "\r\n".join(lines[::-1]).encode("utf-16")
    rows = [[gene, int(n)] for gene, n in zip(GENES, COUNTS[:, 2], strict=True)]
    files["wt10.xlsx"] = workbook(Counts=[["gene", "reads"], *rows])
    del files["wt10.htseq.counts"]
    assert_whole(read(files))


def test_two_swapped_rows_are_noticed(read):
    files = files_of("salmon")
    lines = files["wt2/quant.sf"].splitlines(True)
    lines[20], lines[30] = lines[30], lines[20]
    assert_whole(read(files | {"wt2/quant.sf": b"".join(lines)}))


def test_the_strand_can_be_chosen_and_mixed_libraries_are_read_unstranded(read, tmp_path):
    source = read(files_of("STAR, reverse"), Choices(measure="forward strand counts"))
    np.testing.assert_array_equal(source.values, COUNTS // 50)
    other = files_of("STAR, forward")["wt2ReadsPerGene.out.tab"]
    np.testing.assert_array_equal(read({"wt2/ReadsPerGene.out.tab": other}).values, COUNTS // 2)


def test_folders_tell_namesakes_apart_and_geo_names_give_titles(read, tmp_path):
    first, second, third = files_of("HTSeq").values()
    files = {
        "ko/rep1.txt": first,
        "wt/rep1.txt": second,
        "ko/rep2.txt": third,
        "wt/rep2.txt": third,
    }
    assert read(files).samples == ("ko_rep1", "ko_rep2", "wt_rep1", "wt_rep2")
    archive = tarred({"GSM1_wt_a.txt": first, "GSM2_ko_a.txt": second}, tmp_path / "raw.tar")
    assert read_expression(archive).sheet.columns["title"]["GSM2_ko_a"] == "ko_a"


def test_an_archive_may_hold_whole_matrices(tmp_path):
    small = b"gene\ta\tb\nTP53\t1\t2\nMYC\t3\t4\n"
    path = zipped({"small.tsv": small, "large.tsv": small + b"BCR\t5\t6\n"}, tmp_path / "a.zip")
    assert read_expression(path).content.parts == ("large.tsv", "small.tsv")
    assert read_expression(path, Choices("small.tsv")).content.ids == ("TP53", "MYC")


HTSEQ = files_of("HTSeq")
SECOND = "wt2.htseq.counts"
REFUSED = {
    "wt2.htseq.counts ends after 30 of 42 rows": HTSEQ
    | {SECOND: b"".join(HTSEQ[SECOND].splitlines(True)[:30])},
    "wt2.htseq.counts is cut off": HTSEQ | {SECOND: gzip.compress(HTSEQ[SECOND])[:-20]},
    "wt2.htseq.counts: .* fewer than two lines": HTSEQ | {SECOND: b""},
    "wt2.htseq.counts: line 41.*“many”": HTSEQ
    | {SECOND: HTSEQ[SECOND].replace(b"ure\t9", b"ure\tmany")},
    "do not list the same genes": HTSEQ | {SECOND: HTSEQ[SECOND].replace(b"ENSG", b"ENSMUSG")},
    "holds fractions, but .* holds counts": HTSEQ | {SECOND: HTSEQ[SECOND].replace(b"\n", b".5\n")},
    "wt2/quant.sf: .* fewer than two": files_of("salmon") | {"wt2/quant.sf": b"Name\tTPM\n"},
    "holds one sample": {SECOND: HTSEQ[SECOND]},
    "an Affymetrix CEL file": {"a.CEL.gz": gzip.compress(b"[CEL]\n"), "b.CEL": b"[CEL]\n"},
    "unpacks to over 300 times": {"a.txt": b"0" * 2**26},
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_file_and_the_cause(tmp_path, message):
    with pytest.raises(InputError, match=message):
        read_expression(zipped(REFUSED[message], tmp_path / "a.zip"))


def test_archives_obey_the_limits(tmp_path, monkeypatch):
    def refused(path, message):
        with pytest.raises(InputError, match=message):
            read_expression(path)

    whole = tarred(HTSEQ, tmp_path / "a.tar").read_bytes()
    for length in (700, 1536, 1600):  # within a file, between two, and within a header
        (tmp_path / "cut.tar").write_bytes(whole[:length])
        refused(tmp_path / "cut.tar", "cut off")
    refused(zipped({"inner.tar": whole}, tmp_path / "a.zip"), "archive within an archive")
    refused(tarred({"a.txt": b"0" * 2**26}, tmp_path / "a.tgz", "w:gz"), "unpacks to over 300")
    huge = tarfile.TarInfo("a.txt")
    huge.size = 9 * 2**30
    (tmp_path / "huge.tar").write_bytes(huge.tobuf())
    refused(tmp_path / "huge.tar", "more than 8 GB")
    with pytest.raises(Cancelled):
        read_expression(tmp_path / "a.tar", Choices(), Monitor(cancelled=lambda: True))
    monkeypatch.setattr(archives, "MOST_FILES", 2)
    for path in (
        tmp_path / "a.tar",
        zipped(HTSEQ, tmp_path / "b.zip"),
        folder(HTSEQ, tmp_path / "f"),
    ):
        refused(path, "more than 2 files")
