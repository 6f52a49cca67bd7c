"""What was read and decided, in words: for the commands, the window and a paper's methods."""

from collections.abc import Iterator

from analysis.preparation.groups import group_warnings
from models.errors import count, name_list, sentences
from models.expression import Dataset, Expression
from models.project import Project
from models.results.design import Factors


def decisions(dataset: Dataset, prepared: Expression) -> Iterator[str]:
    for item, step in zip(dataset.inputs, prepared.steps, strict=True):
        yield item.source.name
        lines = (
            item.source.summary,
            *item.source.notes,
            f"Scale ({step.scale}): {step.scaling}",
            f"Gaps: {step.gaps}",
            f"Genes: {step.naming}",
            f"Samples: {step.normalising}",
        )
        yield from (f"  {line}" for line in lines)
    yield sentences(f"As analysed: {prepared.shape}.", prepared.joining)


def failures(prepared: Expression) -> str:
    if not prepared.failed:
        return ""
    looks = "looks" if len(prepared.failed) == 1 else "look"
    return (
        f"{name_list(prepared.failed)} {looks} failed: nearly empty, or unlike every other sample."
    )


def finding(project: Project, prepared: Expression, factors: Factors | None) -> str:
    design = project.design
    if project.grouping is None:
        return f"{prepared.shape}, in one group. To ask what differs, choose two groups."
    compared = ", ".join(filter(None, (design.comparison, design.allowances)))
    return sentences(
        f"{prepared.shape}: {compared}.",
        factors.of_groups(project.grouping.column, len(project.group_names())) if factors else "",
        factors.nuisance(project.allowed_for) if factors else "",
    )


def caution(project: Project, prepared: Expression) -> str:
    return sentences(failures(prepared), *group_warnings(project))


def method(project: Project, prepared: Expression) -> str:
    genes = count(len(prepared.genes), "gene")
    joined = "The data sets were joined on genes and quantile-normalised."
    sources = [item.source for item in project.data.inputs]
    orthologues = (
        f"Gene sets, regulons, pathways and drugs reached the {prepared.species}'s genes through "
        "their human orthologues, from HGNC's HCOP."
    )
    return sentences(
        *(f"{s.name} is from {s.credit.rstrip('.')}." for s in sources if s.credit),
        *(step.method for step in prepared.steps),
        joined if len(prepared.steps) > 1 else "",
        f"The analysis used {genes} and took {project.design.comparison}.",
        orthologues if prepared.species not in ("", "human") else "",
    )
