"""The gene and gene-set tests in words, for a paper's methods section."""

from analysis.methods import BH, CAMERA, LAW, SET_SOURCES, SMYTH
from models.expression import Expression
from models.project import Project
from models.results.sets import SetTest


def genes(project: Project, data: Expression) -> str:
    settings = project.genes
    design = project.design
    if settings.test == "moderated":
        test = f"the moderated t-test ({SMYTH})"
        if settings.has_trend(data.from_counts):
            test += f" with a variance trend ({LAW})"
    else:
        test = (
            "Welch's t-test"
            if settings.test == "welch" and not design.allowances
            else "Student's t-test"
        )
    if design.allowances:
        test += f", {design.allowances}"
    text = f"Genes were compared by {test}, and the FDR was controlled after {BH}."
    if design.covariates:
        text += (
            " For coexpression, networks and pathways, the covariates' effects were fitted beside the "
            "groups' and removed, and shuffles and resamples kept to the design."
        )
    return text


def sets(project: Project, test: SetTest) -> str:
    own = project.gene_sets.name if project.gene_sets else ""
    sources = "; ".join(SET_SOURCES.get(name, own) for name in test.collections)
    return (
        f"{len(test.p):,} gene sets of {project.sets.smallest} to {project.sets.largest} measured "
        f"genes were taken from: {sources}. Each set's mean moderated z was compared with that of all "
        f"other genes, after camera ({CAMERA}). Its variance was the sum of the sampling variance, "
        "estimated from the set's residuals and moderated across sets of like size, and the variance "
        "of true changes between genes. One FDR covered all sets."
    )
