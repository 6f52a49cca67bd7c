"""The methods in words, with the settings that were really used, for a paper's methods section."""

import platform
from importlib import import_module

from analysis.preparation.account import data as data
from models import VERSION
from models.errors import count, name_list
from models.project import Project
from models.results.ranking import Ranking, Stability

BH = "Benjamini and Hochberg 1995"
COLLECTRI = "Müller-Dott et al. 2023"
HOU = "Hou et al. 2020"
IHW = "Ignatiadis et al. 2016"
LI = "Li et al. 2009"
LOUVAIN = "Blondel et al. 2008"
RAZA = "Raza and Jaiswal 2013"
SMYTH = "Smyth 2004"
TMM = "Robinson and Oshlack 2010"
AGRAWAL = "Agrawal et al. 2024"
ASHBURNER = "Ashburner et al. 2000"
CAMERA = "Wu and Smyth 2012"
LAW = "Law et al. 2014"
LIBERZON = "Liberzon et al. 2015"
MILACIC = "Milacic et al. 2024"
PEGASUS = "Li B. et al. 2020"
REFERENCES = {
    AGRAWAL: "Agrawal A, Balcı H, Hanspers K, et al. (2024). Nucleic Acids Res 52:D679–D689.",
    ASHBURNER: "Ashburner M, Ball CA, Blake JA, et al. (2000). Nat Genet 25:25–29.",
    CAMERA: "Wu D, Smyth GK (2012). Nucleic Acids Res 40:e133.",
    COLLECTRI: "Müller-Dott S, Tsirvouli E, Vazquez M, et al. (2023). Nucleic Acids Res 51:10934–10949.",
    IHW: "Ignatiadis N, Klaus B, Zaugg JB, Huber W (2016). Nat Methods 13:577–580.",
    LAW: "Law CW, Chen Y, Shi W, Smyth GK (2014). Genome Biol 15:R29.",
    LIBERZON: "Liberzon A, Birger C, Thorvaldsdóttir H, et al. (2015). Cell Syst 1:417–425.",
    MILACIC: "Milacic M, Beavers D, Conley P, et al. (2024). Nucleic Acids Res 52:D672–D678.",
    PEGASUS: "Li B, Gould J, Yang Y, et al. (2020). Nat Methods 17:793–798.",
    BH: "Benjamini Y, Hochberg Y (1995). J R Stat Soc B 57:289–300.",
    LOUVAIN: "Blondel VD, Guillaume J-L, Lambiotte R, Lefebvre E (2008). J Stat Mech P10008.",
    HOU: "Hou R, Denisenko E, Ong HT, Ramilowski JA, Forrest ARR (2020). Nat Commun 11:5011.",
    LI: "Li H, Sun Y, Zhan M (2009). Exploring pathways from gene co-expression to network "
    "dynamics. Methods Mol Biol 541:249–267.",
    RAZA: "Raza K, Jaiswal R (2013). Reconstruction and analysis of cancer-specific gene regulatory "
    "networks from gene expression profiles. Int J Bioinform Biosci 3(2). doi:10.5121/ijbb.2013.3203.",
    TMM: "Robinson MD, Oshlack A (2010). Genome Biol 11:R25.",
    SMYTH: "Smyth GK (2004). Stat Appl Genet Mol Biol 3:3.",
}
SET_SOURCES = {
    "hallmark": f"the Hallmark sets of MSigDB 7.5.1 ({LIBERZON})",
    "reactome": f"Reactome of April 2024 ({MILACIC})",
    "wikipathways": f"WikiPathways of June 2022 ({AGRAWAL})",
    "go_biological_process": f"Gene Ontology's biological processes of July 2022 ({ASHBURNER})",
    "cell_markers": f"the cell markers of Pegasus 1.10 ({PEGASUS})",
}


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
    if stability:
        text.append(f"Stability was judged on {stability.resamples} resamples within the groups.")
    return " ".join(text)


def software(project: Project) -> str:
    libraries = ", ".join(
        f"{name} {import_module(name).__version__}"
        for name in ("numpy", "scipy", "numba", "networkx")
    )
    return (
        f"All was computed by Coexpath {VERSION} (Python {platform.python_version()}, {libraries}), "
        f"with the random seed {project.seed}."
    )


def references(text: str) -> list[str]:
    return sorted(reference for cited, reference in REFERENCES.items() if cited in text)
