"""Nothing ships without its source and licence."""

import re

from resources import resource

OURS = {"icons", "licences", "report", "__pycache__"}


def test_every_bundled_file_has_a_source_and_a_licence():
    root = resource("")
    credited = set()
    for line in resource("CREDITS.md").read_text("utf-8").splitlines():
        if line.startswith("| `"):
            files, _, source, licence = line.strip("|").split("|")
            assert source.strip() and licence.strip(), line
            first, *others = re.findall("`(.*?)`", files)
            folder = (root / first).parent  # the others lie beside the first
            for pattern in (first.rpartition("/")[2], *others):
                credited.update(folder.glob(pattern))
    folders = [path for path in root.iterdir() if path.is_dir() and path.name not in OURS]
    bundled = {path for folder in folders for path in folder.rglob("*") if path.is_file()}
    assert len(bundled) > 50
    assert not bundled - credited
