"""Make and run a page's reference: its code, a cell that prints each passage's numbers, and each
check again after its solution and its mistake."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, TypeVar

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from tools.checks import evals
from tools.pages import Cell, Page, as_notebook
from tools.project import REFERENCES

Item = TypeVar("Item")
Result = TypeVar("Result")
Kind = Literal["code", "numbers", "recheck", "setup"]

_PREAMBLE = """\
import os, sys
sys.path.insert(0, os.path.abspath("../.."))
from tools.checks import probes as _probes
_probes.start(text_only=True)"""


@dataclass
class Step:
    """A notebook cell to run, and the cell of the page that it stands for."""

    kind: Kind
    origin: Cell
    node: NotebookNode


def plan(page: Page) -> list[Step]:
    steps: list[Step] = []

    def add(kind: Kind, cell: Cell, source: str) -> None:
        tags: list[str] = [kind, *cell.tags] if kind == "code" else [kind]
        if "nbval-ignore-output" in cell.tags and kind == "numbers":
            tags.append("nbval-ignore-output")
        node = new_code_cell(source, id=f"cell-{len(steps)}", metadata={"tags": tags})
        steps.append(Step(kind, cell, node))

    add("setup", page.cells[0], _PREAMBLE)
    check: Cell | None = None
    solution_checked = False
    for cell in page.cells:
        is_mistake = "mistake" in cell.tags
        if "check" in cell.tags and not cell.is_solution:
            check, solution_checked = cell, False
        ends_solution = is_mistake or cell.directive == "solution-end"
        if check and ends_solution and not solution_checked:
            add("recheck", check, check.source)
            solution_checked = True
        if is_mistake:
            if check:
                add("setup", cell, "_probes.save_names()")
                add("code", cell, cell.source)
                add("recheck", check, check.source)
                add("setup", cell, "_probes.restore_names()")
            continue
        if cell.directive == "solution-end":
            check = None
        if cell.is_code:
            add("code", cell, cell.source)
        if printing_code := evals.printing_code(cell):
            add("numbers", cell, printing_code)
    return steps


def run(page: Page) -> list[Step]:
    """Run to the end whatever fails, so that one run names every broken claim."""
    steps = plan(page)
    REFERENCES.mkdir(parents=True, exist_ok=True)
    execute(as_notebook(step.node for step in steps), REFERENCES)
    return steps


def execute(notebook: NotebookNode, folder: object) -> None:
    quiet = Config({"KernelManager": {"transport_encryption": "auto"}})
    client = NotebookClient(
        notebook, timeout=600, allow_errors=True, coalesce_streams=True, config=quiet
    )
    client.execute(cwd=str(folder))


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return list(pool.map(job, items))


def text_of(node: NotebookNode) -> str:
    """All that a cell printed or displayed as text."""
    parts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in node.outputs]
    return "\n".join(part.rstrip("\n") for part in parts if part)


def faults_in(outputs: list[NotebookNode], where: str) -> Iterator[str]:
    """Warnings, broken claims and crashes."""
    for output in outputs:
        if output.get("name") == "stderr":
            yield f"{where}: the cell wrote a warning\n{output.text}"
        elif output.get("ename") == "ClaimError":
            yield from (f"{where}: {claim}" for claim in output.evalue.splitlines())
        elif output.output_type == "error":
            traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(output.traceback))
            yield f"{where}: {output.ename}\n{traceback}"


def faults(page: Page, steps: list[Step]) -> Iterator[str]:
    """Up to the first crash: what follows one means nothing."""
    for step in steps:
        yield from faults_in(step.node.outputs, page.where(step.origin))
        if any(output.get("ename", "ClaimError") != "ClaimError" for output in step.node.outputs):
            return
