"""The defaults on real data whose answer is known: python3 packaging/dev.py bench truth"""

from importlib import import_module

PARTS = ("sets", "planted", "pairs", "scans", "networks", "targets", "pathways", "library")


def run():
    for part in PARTS:
        import_module(f"tests.benchmarks.truth.{part}").run()
