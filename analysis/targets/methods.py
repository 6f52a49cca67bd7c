"""The ranking of targets in words, for a paper's methods section."""

from analysis.methods import CHEMBL, COLLECTRI, DECOUPLER, HART, PROGENY
from models.errors import sentences
from models.project import Project
from models.results.targets import NEEDS, SOME, STRONG, Targets


def targets(project: Project, found: Targets) -> str:
    own = f", and from {project.regulons.name}" if project.regulons else ""
    (strong_factor, strong_p), (some_factor, some_p) = NEEDS[STRONG], NEEDS[SOME]
    return sentences(
        "Each gene's change in activity was judged from its own mRNA, its regulon and its "
        f"pathway's footprint. Regulons came from CollecTRI of September 2023 ({COLLECTRI}){own}, "
        f"and footprints from PROGENy 1.20 ({PROGENY}). They were scored by a univariate linear "
        f"model ({DECOUPLER}) on the genes' moderated t, damped along the patterns that vary most "
        "within the groups and capped at its 99.5th percentile.",
        "The three sources' Bayes factors were multiplied.",
        f"P-values came from {found.control}, and allow for all genes and footprints.",
        f"Strong evidence needed P ≤ {strong_p:g} and a Bayes factor of {strong_factor:,}; some "
        f"evidence P ≤ {some_p:g} ({strong_p:g} for mRNA alone) and a factor of {some_factor}.",
        f"Drugs came from ChEMBL 33 ({CHEMBL}), and essential genes from {HART}.",
    )
