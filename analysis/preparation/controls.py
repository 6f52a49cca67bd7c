"""Which of a column's groups is the control, as far as their names tell."""

import re
from collections.abc import Collection, Mapping

from models.names import ordinary

SURE = 2  # words of this weight and more also show that a column holds the groups
# By weight: a healthy sample is the reference before a wild-type tumour.
CONTROL_WORDS = {
    4: re.compile(
        r"\b(normal(?! like)|healthy|unaffected|non ?(tumou?r|cancer|malignant|disease))"
    ),
    3: re.compile(
        r"\b(control|ctrl|ctl|ctr|cntl|cntrl|con|cont|vehicle|veh|dmso|pbs|saline|mock|sham|placebo"
        r"|un(treated|trt|stim(ulated)?|infected|induced|exposed|transfected)|no(t|n)? ?treat\w*"
        r"|scr|scrambled?|non ?(targeting|silencing)|ntc|empty vector|adjacent"
        r"|para ?(tumou?r|cancer(ous)?)|peri ?tumou?r(al)?|benign|baseline|normoxi[ac]"
        r"|(sh|si|sg) ?(control|ctrl|ctl|con|nt|nc|ns|neg|scr|scrambled?|luc|gfp|lacz))s?\b"
    ),
    2: re.compile(r"\b(wild ?type|wt|parental|naive|vector|none|nc|ev|hc|adj|nat)\b|^neg(ative)?$"),
}
# The first of each is the reference where the second takes its place in another group's name.
OPPOSITES = (
    ("neg", "pos"), ("negative", "positive"), ("-", "+"), ("minus", "plus"), ("pre", "post"),
    ("pretreatment", "posttreatment"), ("before", "after"), ("no", "yes"), ("false", "true"),
    ("absent", "present"), ("without", "with"), ("low", "high"), ("young", "old"),
    ("sensitive", "resistant"), ("n", "t"), ("lean", "obese"),
)  # fmt: skip
NEGATION = re.compile(r"\b(?:non ?|not |no |un)(?!small|hodgkin)(\w{3,})")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def _words(name: str) -> str:
    """In lower case, and parted also at a capital or a number: shCtrl, ctrl1."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][A-Za-z])", " ", ordinary(name))
    return " ".join(re.findall(r"[^\W\d_]+|\+|-(?![^\W_])", text.casefold()))


def weight(name: str) -> tuple[int, int]:
    """That of the name's weightiest word for a control, and how many such words it has."""
    if "+/+" in name:
        return SURE, 1
    words = re.sub(r"\b(not|non) (normal|healthy|control|wt|wild ?type)\b", "", _words(name))
    found = [level for level, pattern in CONTROL_WORDS.items() for _ in pattern.finditer(words)]
    return max(found, default=0), len(found)


def _opposes(name: str, other: str) -> bool:
    """Whether the name is the other's absence: non-smoker, ER negative, 0 h."""
    own, others = _words(name), _words(other)
    words, other_words = set(own.split()), set(others.split())
    only, other_only = words - other_words, other_words - words
    if any(first in only and second in other_only for first, second in OPPOSITES):
        return True
    if not NEGATION.search(others) and other_words.intersection(NEGATION.findall(own)):
        return True
    amounts = [[float(n) for n in NUMBER.findall(text)] for text in (name, other)]
    return own == others and 0 in amounts[0] and 0 not in amounts[1]


def control_among(names: Collection[str]) -> str | None:
    """None unless the words set one group above all the others."""
    merits = {name: weight(name) for name in names}
    best = max(merits.values(), default=(0, 0))
    leading = [name for name in names if merits[name] == best]
    if len(leading) > 1:
        leading = [
            name
            for name in leading[:50]
            if all(_opposes(name, other) for other in leading if other != name)
        ]
    return leading[0] if len(leading) == 1 else None


def case_for(reference: str, sizes: Mapping[str, int]) -> str:
    """The largest group that is no second control, and of several the one most like the reference."""
    shared = set(_words(reference).split())

    def merit(name: str) -> tuple[bool, int, int]:
        words = _words(name).split()
        own = " ".join(word for word in words if word not in shared)
        return weight(own)[0] < SURE, sizes[name], len(shared.intersection(words))

    return max((name for name in sizes if name != reference), key=merit)
