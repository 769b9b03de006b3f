"""What a page's reference holds: its code, and cells that print each `{eval}` beside its words."""

from collections.abc import Iterator

from markdown_it.token import Token
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tools.pages import MARKDOWN, Cell, Page, walk

_PREAMBLE = "import probes as _probes\n_probes.start()"  # which is beside the references
_WORDS_BEFORE, _WORDS_AFTER = 9, 5

Step = tuple[Cell, NotebookNode]  # a cell of the page, and one of the reference that stands for it


def plan(page: Page) -> list[Step]:
    sources, check = [(Cell("", line=1), _PREAMBLE)], ""
    for cell in page.cells:
        if "check" in cell.tags or cell.directive == "solution-end":
            check = cell.source if cell.is_code else ""
        if "mistake" in cell.tags:
            sources.append((cell, f"_probes.try_mistake({cell.source!r}, check={check!r})"))
        elif cell.is_code:
            sources.append((cell, cell.source))
        if statements := "\n".join(printing_code(cell)):
            sources.append((cell, statements))
    return [
        (cell, new_code_cell(source, id=f"cell-{number}", metadata={"tags": cell.tags}))
        for number, (cell, source) in enumerate(sources)
    ]


def printing_code(cell: Cell) -> Iterator[str]:
    """One `print` for each role in a cell's prose, caption or alt text."""
    options = cell.metadata.get("mystnb", {})
    caption, alt = options.get("figure", {}).get("caption"), options.get("image", {}).get("alt")
    for block, _ in walk(f"{caption}\n\n{alt}" if cell.is_code else cell.source):
        parts = block.children or MARKDOWN.parseInline(block.info)[0].children or []
        for k, part in enumerate(parts):
            if part.meta.get("name") == "eval":
                before = " ".join([*_words(parts[:k])[-_WORDS_BEFORE:], "«"])
                after = " ".join(["»", *_words(parts[k + 1 :])[:_WORDS_AFTER]])
                yield f"print({before!r}, ({part.content.strip()}), {after!r}, sep='')"


def _words(parts: list[Token]) -> list[str]:
    return "".join("…" if part.meta else part.content or " " for part in parts).split()
