"""Write the reference notebooks that nbval checks, and say what has moved since."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from pathlib import Path
from subprocess import CalledProcessError

import jupytext
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from tools.checks.plan import Step, plan
from tools.pages import Cell, Page, as_notebook, faults_in, read_page
from tools.project import CORES, REFERENCES, WORKERS, BookError, page_names, python

CHECKSUMS = Page("data-checksums", [Cell("_probes.print_checksums()", line=1, is_code=True)])


def check_outputs(chapter: str | None = None) -> None:
    """Run nbval on the references, and report what moved if it fails."""
    pages = checked_pages(chapter)
    if stale := ", ".join(page.name for page in pages if not is_current(page)):
        advice = "Run `make update-outputs` and read what it reports."
        raise BookError(f"No reference matches the present text of: {stale}. {advice}")
    nbval = ["--nbval", "--nbval-current-env", "-q", "--tb=no", "-rN"]
    try:
        python("pytest", *nbval, *WORKERS * (len(pages) > 1), *map(path_of, pages))
    except CalledProcessError:
        print("\nnbval found differences. Running the pages again to list them.")
        _compare(pages, write=False)
        raise BookError("\nIf these changes are right, run `make update-outputs`.") from None


def update_outputs(chapter: str | None = None) -> None:
    """Rewrite the references, and report what moved."""
    _compare(pages := checked_pages(chapter), write=True)
    for dropped in set() if chapter else set(REFERENCES.glob("*.ipynb")) - set(map(path_of, pages)):
        dropped.unlink()
        print(f"Removed {dropped}")


def checked_pages(chapter: str | None = None) -> list[Page]:
    if chapter:
        return [read_page(chapter)]
    return [page for page in [CHECKSUMS, *map(read_page, page_names())] if len(plan(page)) > 1]


def path_of(page: Page) -> Path:
    return REFERENCES / f"{page.name}.ipynb"


def read(page: Page) -> list[NotebookNode]:
    return jupytext.read(path_of(page)).cells if path_of(page).exists() else []


def is_current(page: Page) -> bool:
    """nbval passes a cell that was never run, and cannot know that the chapter has changed."""
    run = [node for node in read(page) if node.execution_count or not node.source.strip()]
    planned = [(node.source, node.metadata) for _, node in plan(page)]
    return [(node.source, node.metadata) for node in run] == planned


def text_of(node: NotebookNode) -> str:
    """All that a cell printed or displayed as text."""
    parts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in node.outputs]
    return "\n".join(part.rstrip("\n") for part in parts if part)


def _compare(pages: list[Page], *, write: bool) -> None:
    all_faults = []
    for page, (steps, faults) in zip(
        pages, ThreadPoolExecutor(CORES).map(_run, pages), strict=True
    ):
        all_faults += faults
        moved = list(_changes(page, steps)) if read(page) else ["There is no earlier reference."]
        if moved:
            print(f"\n{page.name}", *moved, sep="\n  ")
        if write and not faults:
            text = jupytext.writes(as_notebook(node for _, node in steps), fmt="ipynb")
            path_of(page).write_text(text + "\n", encoding="utf-8", newline="\n")
    if all_faults:
        raise BookError("\n".join(["\nConclusions and cells to mend:", *all_faults]))


def _run(page: Page) -> tuple[list[Step], list[str]]:
    """Go on past a broken claim, so that one run names them all, but not past a crash."""
    steps, faults = plan(page), list[str]()
    client = NotebookClient(
        as_notebook(node for _, node in steps),
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),  # or it warns
        allow_errors=True,
        coalesce_streams=True,
        record_timing=False,
        timeout=600,
    )
    client.execute(cwd=str(REFERENCES))
    for cell, node in steps:
        faults += faults_in(node.outputs, page.where(cell))
        if any(output.get("ename", "ClaimError") != "ClaimError" for output in node.outputs):
            break
        node.outputs = [] if "nbval-ignore-output" in cell.tags else node.outputs
    return steps, faults


def _changes(page: Page, steps: list[Step]) -> Iterator[str]:
    old = [line for node in read(page) for line in text_of(node).splitlines()]
    new = [(cell.line, line) for cell, node in steps for line in text_of(node).splitlines()]
    matcher = SequenceMatcher(a=old, b=[line for _, line in new], autojunk=False)
    for action, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if action != "equal":
            yield from (f"was       {line}" for line in old[old_start:old_stop])
            yield from (f"line {number:<4} {line}" for number, line in new[new_start:new_stop])
