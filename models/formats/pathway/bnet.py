"""The topology of a Boolean model, as BoolNet or BooleanNet write it. Signs come from the rules."""

import re
from dataclasses import dataclass, field

from models.errors import InputError
from models.formats.cells import TELLING
from models.formats.pathway.draft import Draft

HEADER = re.compile(r"^\s*targets\s*,\s*(factors|functions)", re.IGNORECASE | re.MULTILINE)
RULE = re.compile(r"^\s*[\w.]+\s*,[\w.\s()]*[!&|][\w.\s()!&|]*$", re.MULTILINE)
# BooleanNet's, which may have a rank: “1: A* = B and not C”. A line without the star sets a start.
UPDATE = re.compile(r"^ *(?:\d+ *:)? *(?P<target>[\w.]+) *\* *=(?P<rule>.+)", re.MULTILINE)
START = re.compile(r"([\w.]+\s*=\s*)+(true|false|random)", re.IGNORECASE)
TOKEN = re.compile(r"[\w.]+|&&|\|\||\S")
DELAY = re.compile(r"\[-\d+\]")
PROBABILITY = re.compile(r",\s*[\d.]+\s*$")
SPELLINGS = {"and": "&", "&&": "&", "or": "|", "||": "|", "not": "!", "~": "!"}
CONSTANTS = {"0": False, "false": False, "1": True, "true": True}
FUNCTIONS = ("all", "any", "maj", "sumgt", "sumlt", "sumis")
MOST_INPUTS = 18  # beyond that the truth table is too long, and the signs stay unknown
MOST_TOKENS = 20_000
MOST_ARGUMENTS = 100


def matches(text: str) -> bool:
    head = text[:TELLING]
    return bool(
        HEADER.search(head) or UPDATE.search(head) or (RULE.search(head) and "-|" not in head)
    )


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
    function: str = ""
    arguments: list[int] = field(default_factory=list)  # those before the last comma

    @property
    def value(self) -> int:
        return self.earlier_terms | self.term


def _called(bracket: _Bracket, last_token: str, ones: int) -> int:
    """The value of one of BoolNet's functions. The last argument of a sum is its threshold."""
    is_sum = bracket.function.startswith("sum")
    arguments = bracket.arguments if is_sum else [*bracket.arguments, bracket.value]
    if len(arguments) > MOST_ARGUMENTS:
        raise ValueError(bracket.function)
    at_least = [ones] + [0] * (len(arguments) + 1)  # the rows in which so many arguments are on
    for argument in arguments:
        for number in range(len(arguments), 0, -1):
            at_least[number] |= at_least[number - 1] & argument
    if not is_sum:
        needed = {"all": len(arguments), "any": 1, "maj": len(arguments) // 2 + 1}
        return at_least[needed[bracket.function]]
    reached, passed = at_least[int(last_token)], at_least[int(last_token) + 1]
    return {"sumgt": passed, "sumlt": reached ^ ones, "sumis": reached ^ passed}[bracket.function]


def _evaluate(tokens: list[str], columns: dict[str, int], ones: int) -> int:
    """The rule's truth table, one bit a row. A malformed rule raises a LookupError or ValueError."""
    brackets = [_Bracket(term=ones)]

    def add_factor(value: int) -> None:
        bracket = brackets[-1]
        bracket.term &= (value ^ ones) if bracket.negated else value
        bracket.negated = False

    wants_value = True
    for previous, token in zip(["", *tokens], tokens, strict=False):
        bracket = brackets[-1]
        if wants_value:
            if token == "!":
                bracket.negated = not bracket.negated
            elif token.endswith("("):
                brackets.append(_Bracket(term=ones, function=token[:-1]))
            elif token in columns:
                add_factor(columns[token])
                wants_value = False
            elif _is_constant(token):
                add_factor(ones if CONSTANTS.get(token.lower()) else 0)
                wants_value = False
            else:
                raise KeyError(token)
        elif token == "&":
            wants_value = True
        elif token == "|":
            bracket.earlier_terms = bracket.value
            bracket.term = ones
            wants_value = True
        elif token == "," and bracket.function:
            bracket.arguments.append(bracket.value)
            bracket.earlier_terms = 0
            bracket.term = ones
            wants_value = True
        elif token == ")":
            brackets.pop()
            add_factor(_called(bracket, previous, ones) if bracket.function else bracket.value)
        else:
            raise KeyError(token)
    if wants_value or len(brackets) > 1:
        raise IndexError
    return brackets[0].value


def _is_constant(token: str) -> bool:
    return token.lower() in CONSTANTS or (token.isdigit() and len(token) < 3)


def _tokens(rule: str) -> list[str]:
    """With one spelling for each operator, and a function's name joined to its bracket."""
    tokens: list[str] = []
    for token in TOKEN.findall(DELAY.sub("", rule)):
        if token == "(" and tokens and tokens[-1].lower() in FUNCTIONS:
            tokens[-1] = f"{tokens[-1].lower()}("
        else:
            tokens.append(SPELLINGS.get(token.lower(), token))
    return tokens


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
    tokens = _tokens(rule)
    names = [t for t in tokens if re.fullmatch(r"\w[\w.]*", t) and not _is_constant(t)]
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


def _target_and_rule(line: str) -> tuple[str, str]:
    if found := UPDATE.match(line):
        return found["target"], found["rule"]
    target, rule = line.split(",", 1)
    return target.strip(), PROBABILITY.sub("", rule.rstrip(", "))


def read(text: str) -> Draft:
    draft = Draft(case_matters=True)
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("#")[0].strip()
        if line and not HEADER.match(line) and not START.fullmatch(line):
            try:
                target, rule = _target_and_rule(line)
                signs = rule_signs(rule)
            except (LookupError, ValueError) as error:
                raise InputError(
                    f"line {number} is not a gene and its rule, such as “A, B & !C” or "
                    "“A* = B and not C”."
                ) from error
            draft.add(target)
            for source, sign in signs.items():
                draft.connect(source, target, sign)
    keys = list(draft.names)
    draft.names = {key: (name,) for key, name in zip(keys, without_prefix(keys), strict=True)}
    return draft
