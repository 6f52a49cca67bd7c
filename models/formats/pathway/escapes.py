"""Names with characters that a format would take for its own, written as Excel does: _x0023_."""

import re

# A leading # would make its line a comment, and XML holds no control character.
UNSAFE = r"^#|[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]|_(?=x[0-9A-F]{4})"
ESCAPE = re.compile(r"_x(?!D[89A-F])([0-9A-F]{4})_")  # half of a surrogate pair is no character


def escaped(name: str, also: str = "") -> str:
    """`also` is a pattern for more characters to escape."""
    unsafe = f"{UNSAFE}|{also}" if also else UNSAFE
    return re.sub(unsafe, lambda found: f"_x{ord(found[0]):04X}_", name)


def unescaped(name: str) -> str:
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)
