"""What files and people call an edge."""

import re

UNDIRECTED = None  # in place of a sign
Sign = int | None

WORDS: dict[str, Sign] = {
    word: sign
    for sign, words in (
        (1, "+ 1 +1 1.0 -> --> → => pos up"),
        (-1, "- − – -1 −1 -1.0 -| --| ⊣ neg down"),
        (0, "0 0.0 ? -? +- unknown dual pd pr rc cr"),
        (UNDIRECTED, "-- — undirected pp gl pm mp ppi"),
    )
    for word in words.split()
}
# Verbs and their nouns, by how they start. The first that fits counts.
STEMS: tuple[tuple[Sign, re.Pattern[str]], ...] = (
    (1, re.compile(r"activat|stimulat|up.?regulat|positive|induc|promot|increas|enhanc")),
    (
        -1,
        re.compile(
            r"inhibit|repress|down.?regulat|negative|suppress|block|decreas|degrad|(in|de)activat"
        ),
    ),
    (
        0,
        re.compile(
            r"regulat|controls.|catalys|catalyz|(de)?(phosphorylat|ubiquitinat|acetylat|methylat)"
            r"|cleav|recruit|modif|targets|transcri|produces"
        ),
    ),
    (
        UNDIRECTED,
        re.compile(r"bind|interacts|(in|forms?).complex|neighbor.of|(anti)?correlat|associat"),
    ),
)


def is_sign(word: str) -> bool:
    word = word.casefold()
    return word in WORDS or any(stem.match(word) for _, stem in STEMS)


def sign_of(word: str, otherwise: Sign) -> Sign:
    word = word.casefold()
    if word in WORDS:
        return WORDS[word]
    return next((sign for sign, stem in STEMS if stem.match(word)), otherwise)
