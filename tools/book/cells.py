"""Hand each page to myst-nb as a notebook, with what the reader may not see left out."""

import ast
import re
from typing import Any

import nbformat
from docutils import nodes
from myst_nb.core.variables import RetrievalError
from myst_nb.ext.eval import retrieve_eval_data
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from tools.export.wheel import wheel_name
from tools.pages import CELL_TAG, as_notebook, faults_in, parse_page
from tools.project import BookError, files_under


def to_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    page = parse_page(docname.removeprefix("chapters/"), source[0])
    solutions, runs = app.config.course["solutions"], page.has_code or "{eval}" in source[0]
    made = [(1, new_markdown_cell(""))]
    for number, cell in enumerate(page.cells):
        shown = cell.is_published if solutions else cell.is_for_students
        shown &= ("with-wheel" if solutions else "with-repository") not in cell.tags
        if cell.is_code and "mistake" not in cell.tags:
            tags = [*cell.tags, f"{CELL_TAG}{number}"] + ["remove-cell"] * (not shown)
            tags += ["remove-output"] * ("check" in tags)  # a verdict on nobody's answer
            metadata = cell.metadata | {"tags": list(dict.fromkeys(tags))}
            made.append((cell.line, new_code_cell(cell.source, metadata=metadata)))
            made.append((cell.line, new_markdown_cell(f"```{{after-cell}} {len(made) - 1}\n```")))
        elif shown:
            text = cell.source.replace("WHEEL", wheel_name()) if cell.tags else cell.source
            made.append((cell.line, new_markdown_cell(text)))
    notebook = as_notebook(node for _, node in made)
    # With this, Sphinx's warnings give the line in the author's Markdown file.
    notebook.metadata.source_map = [line - 2 for line, _ in made]
    if not runs:
        notebook.metadata.mystnb = {"execution_mode": "off"}
    for path in files_under("tools", *["src/trendbook", "data"] * runs):
        app.env.note_dependency(str(path))
    source[0] = nbformat.writes(notebook)


def _evaluate(expression: str, document: nodes.document, where: str) -> str:
    """The value as `print` shows it."""
    try:
        outputs = retrieve_eval_data(document, "str(({}))".format(expression.replace("\n", " ")))
    except RetrievalError as error:
        raise BookError(f"{where}: {error}") from None
    if len(outputs) > 1:
        raise BookError(f"{where}: {expression} wrote a warning, or printed something")
    return ast.literal_eval(outputs[0].data["text/plain"])


class Eval(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[Any]]:
        return [nodes.Text(_evaluate(self.text, self.inliner.document, self.get_location()))], []


class AfterCell(SphinxDirective):
    """Run a cell even if it is hidden, stop at any fault, and put the numbers in its alt text."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        document, where = self.state.document, self.get_location()
        client = document["nb_renderer"].renderer.nb_client
        if found := list(faults_in(client.code_cell_outputs(int(self.arguments[0]))[1], where)):
            raise BookError("\n".join(found))
        for image in document.findall(nodes.image):
            if "{eval}" in (alt := image.get("alt", "")):
                role = r"\{eval\}(`+)(.+?)\1"
                image["alt"] = re.sub(role, lambda it: _evaluate(it[2], document, where), alt)
        return []
