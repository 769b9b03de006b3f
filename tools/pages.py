"""Read a page into cells, and work out from the gates which of them are solutions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from tools.project import CHAPTERS, BookError

MARKDOWN = MarkdownIt("commonmark").enable("table").use(colon_fence_plugin).use(myst_role_plugin)
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
CELL_TAG = "source-cell-"  # and its number, by which a built cell leads back to its source
_LABEL = r"(?m)^\((\S+)\)=$|^:(?:label|name): *(\S+)|\$\$ *\((\S+)\)$"
_LITERAL_DIRECTIVES = {"code", "code-block", "eval-rst", "literalinclude", "raw"}


@dataclass
class Cell:
    """A code cell, or a run of prose that is all solution or all not."""

    source: str
    line: int
    is_code: bool = False
    metadata: dict[str, Any] = field(default_factory=dict)
    directive: str = ""
    classes: tuple[str, ...] = ()
    is_solution: bool = False

    @property
    def tags(self) -> list[str]:
        return self.metadata.get("tags", [])

    @property
    def is_published(self) -> bool:
        return not {"mistake", "claims", "remove-cell"} & set(self.tags)

    @property
    def is_for_students(self) -> bool:
        return self.is_published and not self.is_solution


@dataclass
class Page:
    name: str
    cells: list[Cell]

    @property
    def has_code(self) -> bool:
        return any(cell.is_code for cell in self.cells)

    def where(self, cell: Cell) -> str:
        return f"chapters/{self.name}.md:{cell.line}"


def as_notebook(nodes: Iterable[NotebookNode]) -> NotebookNode:
    notebook = new_notebook(metadata={"kernelspec": KERNELSPEC})
    notebook.cells = list(nodes)
    return notebook


def faults_in(outputs: list[NotebookNode], where: str) -> Iterator[str]:
    """A cell's warnings, broken claims and crashes."""
    for output in outputs:
        if output.get("name") == "stderr":
            yield f"{where}: the cell wrote a warning\n{output.text}"
        elif output.get("ename") == "ClaimError":
            yield from (f"{where}: {claim}" for claim in output.evalue.splitlines())
        elif output.output_type == "error":
            yield strip_ansi("\n".join([f"{where}: {output.ename}", *output.traceback]))


def read_page(name: str) -> Page:
    path = CHAPTERS / f"{name}.md"
    if not path.is_file():
        present = ", ".join(sorted(page.stem for page in CHAPTERS.glob("*.md")))
        raise BookError(f"There is no chapters/{name}.md. The pages are: {present}.")
    return parse_page(name, path.read_text(encoding="utf-8"))


def parse_page(name: str, text: str) -> Page:
    try:
        notebook = myst_to_notebook(text, add_source_map=True)
    except MystMetadataParsingError as error:
        raise BookError(f"chapters/{name}.md: {error}") from error
    lines = [line.rstrip() for line in text.split("\n")]
    page = Page(name, [])
    for cell, start in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        if cell.cell_type == "code":
            page.cells.append(Cell(cell.source, start, True, cell.metadata))
        elif cell.source:
            first_line = lines.index(cell.source.split("\n")[0].rstrip(), start) + 1
            parts = _split_at_directives(cell.source, first_line)
            page.cells += [replace(p, metadata=cell.metadata) for p in parts if p.source.strip()]
    _mark_solutions(page)
    return page


def directive_name(token: Token) -> str:
    match = re.match(r"\s*\{([\w:-]+)\}", token.info) if "fence" in token.type else None
    return match[1] if match else ""


def walk(text: str, offset: int = 0) -> Iterator[tuple[Token, range]]:
    """Every block with its lines, those inside directives too, but not inside quoted code."""
    for token in MARKDOWN.parse(text):
        if token.map:
            lines = range(offset + token.map[0], offset + token.map[1])
            yield token, lines
            if directive_name(token) not in {"", *_LITERAL_DIRECTIVES}:
                yield from walk(token.content, lines.start + 1)


def _classes(token: Token) -> tuple[str, ...]:
    options = re.match(r"\s*(---\n.*?\n---|(:[\w-]+:[^\n]*\n)*)", token.content, re.DOTALL)
    match = re.search(r"^:?class:(.*)", options[1], re.MULTILINE) if options else None
    return tuple(re.findall(r"[\w-]+", match[1])) if match else ()


def _split_at_directives(text: str, first_line: int) -> Iterator[Cell]:
    lines, done = text.split("\n"), 0
    for token in MARKDOWN.parse(text):
        if token.level == 0 and token.map and (name := directive_name(token)):
            start, stop = token.map
            yield Cell("\n".join(lines[done:start]), first_line + done)
            source, done = "\n".join(lines[start:stop]), stop
            yield Cell(source, first_line + start, directive=name, classes=_classes(token))
    yield Cell("\n".join(lines[done:]), first_line + done)


def _opens_solution(token: Token) -> bool:
    name = directive_name(token)
    return name.startswith("solution") or (name != "" and "answer" in _classes(token))


def _mark_solutions(page: Page) -> None:
    """Any doubt about where a solution ends is an error, because it could be published."""
    gate: Cell | None = None
    for cell in page.cells:
        if cell.directive == "solution-start":
            if gate:
                break
            gate = cell
        elif cell.directive == "solution-end" and not gate:
            raise BookError(f"{page.where(cell)}: solution-end has no solution-start.")
        found = [] if cell.is_code else [_opens_solution(token) for token, _ in walk(cell.source)]
        cell.is_solution = gate is not None or (cell.directive != "" and found[0])
        if any(found) and not cell.is_solution:
            raise BookError(f"{page.where(cell)}: move the answer out of the list or directive.")
        if "mistake" in cell.tags and not gate:
            raise BookError(f"{page.where(cell)}: a mistake cell belongs inside a solution.")
        if cell.directive == "solution-end":
            gate = None
    if gate:
        raise BookError(f"{page.where(gate)}: solution-start has no solution-end.")


def _labels(cell: Cell) -> Iterator[tuple[str, int]]:
    """Each label, with its line within the cell."""
    if name := cell.metadata.get("mystnb", {}).get("figure", {}).get("name"):
        yield f"label {name}", 0
    for token, lines in [] if cell.is_code else walk(cell.source):
        if token.type == "inline" or directive_name(token):
            for found in re.finditer(_LABEL, token.content):
                line = lines.start + token.content.count("\n", 0, found.start())
                kind = "equation label" if found[3] or directive_name(token) == "math" else "label"
                if bool(found[2]) != (token.type == "inline"):  # a directive's text comes again
                    yield f"{kind} {found[found.lastindex or 0]}", line + bool(found[2])


def require_distinct_labels(pages: Iterable[Page]) -> None:
    places: dict[str, str] = {}
    for page in pages:
        for cell in page.cells:
            for label, line in _labels(cell):
                here = f"chapters/{page.name}.md:{cell.line + line}"
                if (first := places.setdefault(label.lower(), here)) != here:
                    raise BookError(f"{here}: the {label} is also at {first}. Rename one of them.")
