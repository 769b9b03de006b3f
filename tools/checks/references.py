"""Write the reference notebooks that nbval checks, and say what has moved since."""

from pathlib import Path

import jupytext
from nbformat import NotebookNode

from tools.checks import changes, execution
from tools.pages import Cell, Page, as_notebook, read_page
from tools.project import REFERENCES, ROOT, BookError, page_names

CHECKSUMS = Page("data-checksums", [Cell("_probes.print_checksums()", line=1, is_code=True)])


def path_of(page: Page) -> Path:
    return REFERENCES / f"{page.name}.ipynb"


def checked_pages(chapter: str | None = None) -> list[Page]:
    if chapter:
        return [read_page(chapter)]
    pages = [CHECKSUMS, *map(read_page, page_names())]
    return [page for page in pages if len(execution.plan(page)) > 1]


def read(page: Page) -> list[NotebookNode]:
    return jupytext.read(path_of(page)).cells if path_of(page).exists() else []


def is_current(page: Page) -> bool:
    """nbval passes a cell that was never run, and cannot know that the chapter has changed."""
    planned = [step.node for step in execution.plan(page)]
    stored = read(page)
    same_cells = [(cell.source, cell.metadata.get("tags")) for cell in stored] == [
        (cell.source, cell.metadata.tags) for cell in planned
    ]
    return same_cells and all(cell.execution_count or not cell.source.strip() for cell in stored)


def require_current(pages: list[Page]) -> None:
    stale = [page.name for page in pages if not is_current(page)]
    if stale:
        raise BookError(
            f"No reference matches the present text of: {', '.join(stale)}. "
            "Run `make update-outputs` and read what it reports."
        )


def compare(pages: list[Page], *, write: bool) -> None:
    """Run the pages and print one report of what differs from the references."""
    runs = execution.in_parallel(execution.run, pages)
    all_faults = []
    for page, steps in zip(pages, runs, strict=True):
        faults = list(execution.faults(page, steps))
        all_faults += faults
        cells = [_portable(step.node) for step in steps]
        if not path_of(page).exists():
            print(f"\n{page.name}: no earlier reference")
        elif moved := changes.describe(read(page), steps):
            print(f"\n{page.name}", *moved, sep="\n  ")
        if write and not faults:
            text = jupytext.writes(as_notebook(cells), fmt="ipynb")
            path_of(page).write_text(text + "\n", encoding="utf-8", newline="\n")
    if all_faults:
        raise BookError("\n".join(["\nConclusions and cells to mend:", *all_faults]))


def update(chapter: str | None) -> None:
    pages = checked_pages(chapter)
    compare(pages, write=True)
    if not chapter:
        for dropped in set(REFERENCES.glob("*.ipynb")) - set(map(path_of, pages)):
            dropped.unlink()
            print(f"Removed {dropped.relative_to(ROOT)}")


def _portable(node: NotebookNode) -> NotebookNode:
    node.metadata.pop("execution", None)
    if "nbval-ignore-output" in node.metadata.tags:
        node.outputs = []
    for output in node.outputs:
        if "metadata" in output:
            output.metadata = {}
    return node
