"""The network in words, for a paper's methods section."""

from analysis.methods import AGRAWAL, BH, COLLECTRI, LOUVAIN, RAZA, SET_SOURCES
from models.errors import count
from models.project import Project
from models.results.annotation import Annotation
from models.results.network import FEWEST_HUB_EDGES, HUB_RESAMPLES, HUBS, EdgeScores


def _genes(project: Project) -> str:
    genes = project.genes
    if project.gene_list:
        return "The genes came from a list."
    if project.grouping is None:
        return (
            f"The {genes.most:,} most variable genes were taken."
            if genes.most
            else "All genes were taken."
        )
    level = f"FDR ≤ {genes.alpha:g} ({BH})" if genes.adjust == "fdr" else f"P ≤ {genes.alpha:g}"
    most = f", keeping at most the {genes.most:,} largest changes" if genes.most else ""
    if most and project.edges.balance == "alike":
        most += ", as many rising as falling where there were so many"
    return f"Genes were chosen by their change, at {level} and a {genes.fold:g}-fold change{most}."


def _edge_samples(project: Project) -> str:
    if project.grouping is None:
        return "over all samples"
    return {
        "within": "with each group's mean removed",
        "pooled": "over both groups pooled",
        "reference": f"in {project.grouping.reference}",
        "case": f"in {project.grouping.case}",
    }[project.edges.edges_in]


def _damping(scores: EdgeScores) -> str:
    if scores.damping is None:
        return ""
    return (
        " Hidden factors were damped first: the singular values of all standardised genes were "
        f"lowered towards their 80th percentile, by {scores.damping.strength:.0%} of the way on a "
        f"logarithmic scale, as the first held {scores.damping.largest_share:.0%} of the variance."
    )


def network(project: Project, annotation: Annotation, resampled: bool) -> str:
    found = annotation.network
    score = project.edges.scorer.method
    if len(found.scores.sources) < len(found.genes):
        kind = "listed regulator" if project.regulators else "transcription factor"
        score += f", among {count(len(found.scores.sources), kind)}"
    rule = ""
    if not (project.cut.cutoff or project.cut.top):
        rule = " (FDR ≤ 0.05, and at most twice as many edges as genes)"
    text = (
        f"The network was reconstructed after {RAZA}. {_genes(project)}{_damping(found.scores)} "
        f"Pairs were scored by {score}, {_edge_samples(project)}."
    )
    if not found.size:
        return f"{text} None became an edge{rule}."
    text += (
        f" The strongest {found.size:,}, down to a score of {found.cutoff:.3g}, became edges{rule}. "
        f"Hubs were the {HUBS} best connected genes, if they had {FEWEST_HUB_EDGES} edges or more. "
        f"Modules were found by the Louvain method ({LOUVAIN}), and named by their most enriched "
        "gene set at FDR ≤ 0.05."
    )
    if any(annotation.known):
        text += f" Known edges came from CollecTRI ({COLLECTRI}) and WikiPathways ({AGRAWAL})."
    if resampled:
        text += f" Hubs were counted again in {HUB_RESAMPLES} resamples."
    sets = project.enrichment
    if source := SET_SOURCES.get(sets.sets, project.gene_sets.name if project.gene_sets else ""):
        tested = f"module {sets.module}" if sets.module else "the network"
        text += (
            f" The genes of {tested} were tested for enrichment in {source} by the hypergeometric "
            "test, against all measured genes."
        )
    return text
