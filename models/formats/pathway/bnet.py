"""The topology of a Boolean model in BoolNet's format. An edge's sign comes from its rule."""

import re
from dataclasses import dataclass

from models.errors import InputError
from models.formats.cells import TELLING
from models.formats.pathway.draft import Draft

HEADER = re.compile(r"^\s*targets\s*,\s*factors", re.IGNORECASE | re.MULTILINE)
RULE = re.compile(r"^\s*[\w.]+\s*,[\w.\s()]*[!&|][\w.\s()!&|]*$", re.MULTILINE)
TOKEN = re.compile(r"[\w.]+|\S")
CONSTANTS = {"0": False, "false": False, "1": True, "true": True}
MOST_INPUTS = 18  # beyond that the truth table is too long, and the signs stay unknown
MOST_TOKENS = 20_000


def matches(text: str) -> bool:
    head = text[:TELLING]
    return bool(HEADER.search(head) or (RULE.search(head) and "-|" not in head))


def without_prefix(names: list[str]) -> list[str]:
    """Model collections put v_ before every name."""
    if all(re.match("v_.", name) for name in names):
        return [name.removeprefix("v_") for name in names]
    return names


@dataclass
class _Bracket:
    """What has been read inside an open bracket, as truth tables."""

    term: int  # the factors since the last |, joined by &
    earlier_terms: int = 0  # joined by |
    negated: bool = False  # the next factor is

    @property
    def value(self) -> int:
        return self.earlier_terms | self.term


def _evaluate(tokens: list[str], columns: dict[str, int], ones: int) -> int:
    """The rule's truth table, one bit a row. A malformed rule raises a LookupError."""
    brackets = [_Bracket(term=ones)]

    def add_factor(value: int) -> None:
        bracket = brackets[-1]
        bracket.term &= (value ^ ones) if bracket.negated else value
        bracket.negated = False

    wants_value = True
    for token in tokens:
        bracket = brackets[-1]
        if wants_value:
            if token == "!":
                bracket.negated = not bracket.negated
            elif token == "(":
                brackets.append(_Bracket(term=ones))
            elif token in columns:
                add_factor(columns[token])
                wants_value = False
            else:
                add_factor(ones if CONSTANTS[token.lower()] else 0)
                wants_value = False
        elif token == "&":
            wants_value = True
        elif token == "|":
            bracket.earlier_terms = bracket.value
            bracket.term = ones
            wants_value = True
        elif token == ")":
            add_factor(brackets.pop().value)
        else:
            raise KeyError(token)
    if wants_value or len(brackets) > 1:
        raise IndexError
    return brackets[0].value


def _input_columns(inputs: list[str]) -> dict[str, int]:
    """Each input's column of the truth table: input i is on where bit i of the row's number is."""
    columns: dict[str, int] = {}
    rows = 1
    for name in inputs:
        columns = {earlier: bits | bits << rows for earlier, bits in columns.items()}
        columns[name] = (2**rows - 1) << rows
        rows *= 2
    return columns


def rule_signs(rule: str) -> dict[str, int]:
    """1 for an input that can only turn the rule on, -1 for one that can only turn it off, else 0."""
    tokens = TOKEN.findall(rule)
    names = [token for token in tokens if re.match(r"\w", token) and token.lower() not in CONSTANTS]
    inputs = list(dict.fromkeys(names))
    signs = dict.fromkeys(inputs, 0)
    if len(inputs) > MOST_INPUTS or len(tokens) > MOST_TOKENS:
        return signs
    columns = _input_columns(inputs)
    rows = 2 ** len(inputs)
    table = _evaluate(tokens, columns, ones=2**rows - 1)
    for i, (name, column) in enumerate(columns.items()):
        when_on = (table & column) >> 2**i  # moved onto the rows that differ in this input alone
        when_off = table & ~column
        turns_on, turns_off = when_on & ~when_off, when_off & ~when_on
        if turns_on and not turns_off:
            signs[name] = 1
        elif turns_off and not turns_on:
            signs[name] = -1
    return signs


def read(text: str) -> Draft:
    draft = Draft()
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("#")[0].strip()
        if line and not HEADER.match(line):
            try:
                target, rule = line.split(",")[:2]
                signs = rule_signs(rule)
            except (LookupError, ValueError) as error:
                raise InputError(
                    f"line {number} is not a gene, a comma and a rule made of !, & and |."
                ) from error
            draft.add(target.strip())
            for source, sign in signs.items():
                draft.connect(source, target.strip(), sign)
    keys = list(draft.names)
    draft.names = {key: (name,) for key, name in zip(keys, without_prefix(keys), strict=True)}
    return draft
