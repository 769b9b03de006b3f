"""Where things are, and what `_config.yml` and `_toc.yml` say."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml
from sphinx.errors import SphinxError

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = ROOT / "chapters"
REFERENCES = ROOT / "tests" / "references"
BUILD = ROOT / "_build"
SITE = BUILD / "html"
NOTEBOOKS = ROOT / "notebooks"
ZIP_NAME, PDF_NAME, STAMP_NAME = "notebooks.zip", "trendbook.pdf", ".built-from"
CORES = min(os.cpu_count() or 1, 4)
WORKERS = ("-n", CORES, "--dist", "loadfile")  # for pytest


class BookError(SphinxError):
    """A fault that an author can mend. It is shown without a traceback."""

    category = "Please mend"


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=ROOT, check=True)


def read_config(path: Path = ROOT / "_config.yml") -> dict[str, Any]:
    config = yaml.safe_load(path.read_text(encoding="utf-8"))
    # The text "false" counts as true, and would publish the homework's solutions.
    if not isinstance(config["course"]["solutions"], bool):
        raise BookError("In _config.yml, course.solutions must be true or false, without quotes.")
    return config


def page_names(path: Path = ROOT / "_toc.yml", *, numbered_only: bool = False) -> list[str]:
    """The pages in reading order."""
    toc = yaml.safe_load(path.read_text(encoding="utf-8"))
    files = [] if numbered_only else [toc["root"]]
    for part in toc.get("parts", []):
        if part.get("numbered") or not numbered_only:
            files += [entry["file"] for entry in part["chapters"]]
    return [Path(file).stem for file in files]


def files_under(*folders: str) -> list[Path]:
    found = sorted(path for folder in folders for path in (ROOT / folder).rglob("*"))
    return [path for path in found if path.is_file() and "__pycache__" not in path.parts]


def stamp() -> str:
    """A digest of all that the site is made from."""
    files = files_under("chapters", "src/trendbook", "data", "tools", "_static")
    files += sorted(path for kind in ("yml", "bib", "txt") for path in ROOT.glob(f"*.{kind}"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
