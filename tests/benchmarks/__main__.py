"""Prints the table of docs/performance.md. Name parts as arguments to run only those."""

import sys
from importlib import import_module

PARTS = (
    "window",
    "actions",
    "actions.commands",
    "opening",
    "genes",
    "coexpression",
    "network",
    "targets",
    "pathway",
)

print("| Job | Coexpath | Peer, in the same run | Speed |\n|---|---|---|---|")
for part in sys.argv[1:] or PARTS:
    module, _, function = part.partition(".")
    getattr(import_module(f"tests.benchmarks.{module}"), function or "run")()
