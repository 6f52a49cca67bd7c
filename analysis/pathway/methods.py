"""The simulation in words, for a paper's methods section."""

from analysis.methods import AGRAWAL, COLLECTRI, LI
from models.errors import count, name_list
from models.formats.library import ID
from models.pathway import CIRCULAR, SOURCES
from models.project import Project
from models.results.ranking import Ranking, Stability


def pathway(project: Project, ranking: Ranking, stability: Stability | None) -> str:
    way = project.pathway
    levels = project.levels
    settings = ranking.settings
    baseline = "both groups" if levels.baseline == "both" else project.design.groups[0].name
    smoothing = (
        f", with {levels.smoothing:g} samples' worth of smoothing" if levels.smoothing else ""
    )
    if project.published_pathway:
        model = (
            f"Expression was cut into three levels at {levels.threshold:g} SD from the mean of "
            f"{baseline}, and each gene's table was counted over both groups{smoothing}."
        )
    else:
        model = (
            "Each gene's activity, from its regulon, its pathway's footprint and its mRNA, was cut "
            f"into three levels at {levels.threshold:g} SD. Its table started from the drawn signs, "
            f"worth {ranking.model.prior_worth:g} samples a row, and was counted in the group in "
            "which the pathway started."
        )
    text = [
        f"{way.name} ({way.size}) was modelled as a Markov chain after PathwayPro ({LI}).",
        model,
    ]
    if ID.search(way.name):
        text.append(f"The map came from WikiPathways ({AGRAWAL}), reduced to its measured genes.")
    if SOURCES in way.notes:
        text.append(f"Known edges came from WikiPathways ({AGRAWAL}) and CollecTRI ({COLLECTRI}).")
    if CIRCULAR in way.notes:
        text.append(CIRCULAR)
    if suggested := sum(edge.suggested for edge in way.edges):
        text.append(f"{count(suggested, 'edge')} had been inferred from the same data.")
    if edited := sorted({edit.gene for edit in way.edits if edit.group in ranking.model.groups}):
        text.append(f"The user set the group states of {name_list(edited, 20)}.")
    if way.markers:
        text.append(f"The target was made up of {name_list(way.markers, 20)}.")
    if limited := sorted({gene for gene, _ in way.barred}):
        text.append(f"Pushes were limited for {name_list(limited, 20)}.")
    score = ranking.score.method.format(
        steps=count(settings.steps, "step"), perturbation=settings.perturbation
    )
    text.append(
        f"Interventions on up to {count(settings.max_genes, 'gene')} were scored "
        f"{'by simulation' if ranking.error.any() else 'exactly'}, as {score}."
    )
    if not ranking.complete:
        text.append("Pairs and triples were grown from the best smaller interventions.")
    if not project.published_pathway and settings.score == "weighted":
        text.append(
            "The best push counted as a finding if a change that it undoes had P ≤ 0.05 over all "
            "genes. Its effect downstream was set against random deals of the changes to the genes."
        )
    if stability:
        text.append(f"Stability was judged on {stability.resamples} resamples within the groups.")
    return " ".join(text)
