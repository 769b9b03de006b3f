"""An index of passages for `_static/search.js`. Sphinx's own knows only whole pages."""

import json
import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from tools.export.articles import read_article

_UNSEARCHED = ".solution, .answer, .cell_output .output, td p, th p, p.admonition-title"


def name_passages(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    kinds = (nodes.paragraph, nodes.literal_block, nodes.row, nodes.figure)
    for number, node in enumerate(doctree.findall(lambda node: isinstance(node, kinds))):
        if isinstance(node, nodes.Element) and not node["ids"]:
            node["ids"].append(f"passage-{number}")


def write_index(names: list[str], html: Path) -> None:
    """Each passage is its address, its chapter and section, its kind, and its text."""
    passages = []
    for name in names:
        article = read_article(html, name)
        for hidden in article.select(_UNSEARCHED):
            hidden.extract()
        title = section = ""
        for part in article.select("h1, h2, h3, [id^=passage-], dt[id], figure[id]"):
            text = re.sub(r"\s+", " ", part.get_text()).strip()
            if part.name in ("h1", "h2", "h3"):
                title = title or text
                section, part["id"] = text, (part.find_parent("section") or part).get("id") or ""
            kind = "defining" if part.find("strong") and part.name == "p" else part.name
            if part.name == "dt":  # a function is known by its name, a term with its meaning
                name_or_term = str(part["id"]) if "." in part["id"] else f"{text}:"
                meaning = part.find_next("p") or part
                section, text = name_or_term.rstrip(":"), f"{name_or_term} {meaning.get_text()}"
            passages.append([f"chapters/{name}.html#{part['id']}", title, section, kind, text])
    (html / "passages.js").write_text(f"showResults({json.dumps(passages)})")
    for replaced in ("searchindex.js", "_static/searchtools.js"):
        (html / replaced).write_text("")
