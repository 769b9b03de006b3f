"""Bring a student's folder of notebooks up to date. A file with their work is never touched."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.pages import as_notebook

RECORD = ".generated.json"  # each file that we wrote, with the digest of what we wrote


def notebook_text(cells: Iterable[tuple[str, str]]) -> str:
    """The file for cells of these kinds and sources. Stored digests depend on its every byte."""
    nodes = []
    for number, (kind, source) in enumerate(cells):
        anchor = re.match(r'<a id="(section-\d+)">', source)
        make = new_code_cell if kind == "code" else new_markdown_cell
        nodes.append(make(source, id=anchor[1] if anchor else f"cell-{number}"))
    return nbformat.writes(as_notebook(nodes)) + "\n"


def _digest(content: bytes) -> str:
    """Of the cells alone, so that opening or running a notebook does not count as changing it."""
    try:
        cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError):
        return "not a notebook, so not ours"
    return hashlib.sha256(notebook_text(cells).encode()).hexdigest()


def _page(name: str) -> str:
    return re.sub(r"^\d\d[a-z]?-|\..*", "", name)


def hand_out(archive: Path, folder: Path) -> Iterator[str]:
    """Yields a line for each notebook that both the student and the instructor have changed."""
    folder.mkdir(exist_ok=True)
    written = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).exists() else {}
    present = {path.name: _digest(path.read_bytes()) for path in folder.glob("*.ipynb")}
    theirs = {name for name, digest in present.items() if digest != written.get(name)}
    record = {name: digest for name, digest in written.items() if name in theirs}
    with ZipFile(archive) as editions:
        fresh = {Path(entry).name: editions.read(entry) for entry in editions.namelist()}
    for first_choice, content in fresh.items():
        digest, stem = _digest(content), Path(first_choice).stem
        names = (f"{stem}.new{n if n > 1 else ''}.ipynb" if n else first_choice for n in count())
        name = next(n for n in names if n not in theirs or digest in (written.get(n), present[n]))
        record[name] = digest
        if name not in theirs and present.get(name) != digest:
            (folder / name).write_bytes(content)
            if kept := sorted(n for n in theirs if n == first_choice or _page(n) == _page(name)):
                yield f"Kept your {' and '.join(kept)}. The new edition is beside it, as {name}."
    for outdated in present.keys() - theirs - record.keys():
        (folder / outdated).unlink()
    (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
