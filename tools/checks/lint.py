"""Lint and types. ruff cannot read cells from Markdown, so it gets the chapters as notebooks."""

import shutil

import jupytext

from tools.project import BUILD, CHAPTERS, python

# A cell may import late or end in a bare value, and a solution redefines its starter.
# Only an {eval} may use a name, and ruff does not see those.
CELL_EXEMPTIONS = "E402,B018,F811,F401"


def lint() -> None:
    """Run ruff on the code and the chapters' cells, and mypy on src and tools."""
    shutil.rmtree(folder := BUILD / "lint", ignore_errors=True)
    folder.mkdir(parents=True)
    for path in CHAPTERS.glob("*.md"):
        jupytext.write(jupytext.read(path, fmt="myst"), folder / f"{path.stem}.ipynb")
    python("ruff", "check", ".")
    python("ruff", "format", "--check", ".")
    python("ruff", "check", "--ignore", CELL_EXEMPTIONS, *folder.iterdir())
    python("mypy", "src", "tools")
