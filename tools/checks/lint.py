"""Give ruff the chapters' cells, which it cannot read from Markdown."""

import shutil
from pathlib import Path

import jupytext
from nbformat.v4 import new_code_cell

from tools.pages import as_notebook, read_page
from tools.project import BUILD, CHAPTERS

# A cell may import late or end in a bare value, and a solution redefines its starter.
# Only an {eval} may use a name, and ruff does not see those.
CELL_EXEMPTIONS = "E402,B018,F811,F401"


def export_cells() -> Path:
    folder = BUILD / "lint"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path in CHAPTERS.glob("*.md"):
        cells = [new_code_cell(cell.source) for cell in read_page(path.stem).cells if cell.is_code]
        jupytext.write(as_notebook(cells), folder / f"{path.stem}.ipynb")
    return folder
