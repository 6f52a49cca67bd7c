"""The topology of an SBML-qual model."""

from xml.etree.ElementTree import Element

from models.errors import InputError
from models.formats.pathway.bnet import rule_signs, without_prefix
from models.formats.pathway.draft import Draft

SIGNS = {"positive": 1, "negative": -1}
OPERATORS = {"and": "&", "or": "|"}
PREFIXES = {"1": "", "0": "!"}  # for a species that must equal this level


def _rule(term: Element) -> str:
    """Boolean MathML in bnet's notation. Anything else raises a LookupError."""
    operator, *parts = term
    if operator.tag == "eq":
        species = (parts[0].text or "").strip()
        level = (parts[1].text or "").strip()
        return PREFIXES[level] + species
    if operator.tag == "not":
        return f"!{_rule(parts[0])}"
    joined = OPERATORS[operator.tag].join(map(_rule, parts))
    return f"({joined})"


def _signs_by_rule(transition: Element) -> dict[str, int]:
    """For the inputs whose sign the file does not state."""
    try:
        (term,) = transition.iter("functionTerm")
        return rule_signs(_rule(term[0][0])) if term.get("resultlevel") == "1" else {}
    except LookupError, ValueError, RecursionError:
        return {}


def read(root: Element) -> Draft:
    draft = Draft(case_matters=True)
    species = {
        element.get("id", ""): element.get("name") or element.get("id", "")
        for element in root.iter("qualitativeSpecies")
    }
    if not species:
        raise InputError(
            "it is SBML without qualitative species. Only SBML-qual models can be read."
        )
    for key, name in zip(species, without_prefix(list(species.values())), strict=True):
        draft.add(key, [name])
    for transition in root.iter("transition"):
        outputs = [output.get("qualitativespecies", "") for output in transition.iter("output")]
        by_rule = _signs_by_rule(transition)
        for given in transition.iter("input"):
            source = given.get("qualitativespecies", "")
            if not {source, *outputs} <= species.keys():
                raise InputError(
                    f"transition “{transition.get('id', '')}” names a species that the model lacks."
                )
            sign = SIGNS.get(given.get("sign", ""), by_rule.get(source, 0))
            draft.link([source], outputs, sign)
    return draft
