"""Make the student notebooks, and their zip, from the built pages."""

import base64
import json
import mimetypes
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

from tools.export.articles import link_target, read_article
from tools.export.handout import notebook_text
from tools.export.plain_markdown import to_markdown
from tools.export.wheel import wheel_name
from tools.pages import CELL_TAG, Page, read_page
from tools.project import ZIP_NAME, page_names

_HEADINGS = ["h1", "h2", "h3", "h4"]
_LINK_TO_NOTEBOOK = r"\[([^\[\]]*)\]\(\d\d[\w-]+\.ipynb[^)]*\)"
_INSTALL = """\
# Colab starts without the book's package.
import importlib.util

if importlib.util.find_spec("trendbook") is None:
    %pip install --quiet "{}\""""


def file_names(names: list[str], course: dict[str, Any]) -> dict[str, str]:
    """Each notebook has its chapter's number. The pages before and after have 00 and 99."""
    files: dict[str, str] = {}
    chapters, outside = page_names(numbered_only=True), "00"
    for name in names:
        if name in chapters:
            number, outside = f"{chapters.index(name) + 1:02}", "99"
        else:
            number = outside + ascii_lowercase[sum(f[:2] == outside for f in files.values())]
        if name not in course["site_only"]:
            files[name] = f"{number}-{name}.ipynb"
    return files


def write_notebooks(names: list[str], html: Path, config: Any) -> None:
    """The zip's notebooks link to each other. Those in `notebooks/` are for downloading alone."""
    files, site = file_names(names, config.course), config.html_baseurl.rstrip("/")
    articles = {name: read_article(html, name) for name in names}
    works = {(n, str(w["id"])): str(w) for n in names for w in articles[n].select(".citation")}
    for name, following in zip(files, [*list(files)[1:], None], strict=True):
        _prepare(articles[name], name, works, config.course["solutions"], site)
        if following:
            title = articles[following].select("h1")[0].get_text()
            _add(articles[name], f'␞␞<p>Next: <a href="next:{files[following]}"></a></p>')
            articles[name].select("a")[-1].string = title
    anchors = {name: _heading_anchors(articles[name]) for name in files}
    package = config.repository["url"] and "git+{url}@{branch}".format(**config.repository)
    package = package if config.course["solutions"] else site and f"{site}/{wheel_name()}"
    for folder in ("notebooks", "_static/notebooks"):
        (html / folder).mkdir()
    with zipfile.ZipFile(html / ZIP_NAME, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            _redirect_links(articles[name], name, files, anchors, site)
            cells = list(_cells(page := read_page(name), articles[name], html))
            if page.has_code and package:
                cells.insert(1, ("code", _INSTALL.format(package)))
            archive.writestr(f"notebooks/{file}", notebook_text(cells))
            alone = notebook_text((k, re.sub(_LINK_TO_NOTEBOOK, r"\1", s)) for k, s in cells)
            (html / "notebooks" / f"{name}.ipynb").write_bytes(alone.encode())
            script = f"saveNotebook({json.dumps(name)}, {json.dumps(alone)})"  # see book.js
            (html / "_static" / "notebooks" / f"{name}.js").write_text(script)


def _add(parent: Tag, html: str) -> None:
    parent.append(BeautifulSoup(html, "html.parser"))


def _prepare(article: Tag, name: str, works: dict[Any, str], solutions: bool, site: str) -> None:
    """Take out the solutions, say where they are, and list the works that the page cites."""
    for solution in article.select(".admonition.solution, .answer"):
        solution.extract()
    for number, exercise in enumerate(article.select(".admonition.exercise")):
        exercise.select(".admonition-title")[0].name = "h3"  # for JupyterLab's table of contents
        if not exercise.select(".tag_starter"):
            exercise.append(f"␞{exercise['id']}␞")
        if number == 0:
            place = f'<a href="{site}/chapters/{name}.html">this chapter\'s page</a>'
            if not site:
                place = "this chapter's page, on the book's site or in <code>_build/html</code>"
            note = f"are on {place}" if solutions else "are with your instructor"
            note = f"<p><em>The solutions and quiz answers {note}.</em></p>"
            exercise.insert_before(BeautifulSoup(note, "html.parser"))
    cited = {}
    for link in article.select("a[href]"):
        if (target := link_target(link, name)) in works and target and target[0] != name:
            link["href"], cited[target] = "#works-cited", works[target]
    if cited:
        entries = "".join(entry for key, entry in works.items() if key in cited)
        _add(article, f'<section id="works-cited"><h2>Works cited</h2>{entries}</section>')


def _heading_anchors(article: Tag) -> dict[str, str]:
    """Give each heading an anchor, and map every id to the anchor of the heading it is under."""
    # JupyterLab makes anchors of its own, but cannot follow a link to one that is not ASCII.
    for number, heading in enumerate(article.find_all(_HEADINGS)):
        heading["data-anchor"] = f"section-{number}"
    anchors = {}
    for element in article.select("[id]"):
        above = element.find_previous_sibling(_HEADINGS)
        label_of = element.find_next_sibling(_HEADINGS) if element.name == "span" else None
        own = element.find(_HEADINGS, recursive=False)
        if owner := own or above or label_of or element.find_previous(_HEADINGS):
            anchors[str(element["id"])] = str(owner["data-anchor"])
    return anchors


def _redirect_links(
    article: Tag, page: str, files: dict[str, str], anchors: dict[str, dict[str, str]], site: str
) -> None:
    for link in article.select("a[href]"):
        link.attrs.pop("title", None)
        name, element_id = link_target(link, page) or ("", "")
        if not name:
            link["href"] = str(link["href"]).removeprefix("next:")
        elif site and name != page:
            link["href"] = urljoin(f"{site}/chapters/", str(link["href"]))
        elif name in files:
            link["href"] = files[name]
            if anchor := anchors[name].get(element_id):
                # JupyterLab finds an anchor only in a notebook that is open; a cell's id in any.
                link["href"] = ("#" if name == page else f"{files[name]}#cell-id=") + anchor
        else:
            link.unwrap()


def _cells(page: Page, article: Tag, html: Path) -> Iterator[tuple[str, str]]:
    """Swap each rendered code cell for a mark, convert what is left, and cut it at the marks."""
    for rendered in article.select("div.cell"):
        number = re.findall(rf"{CELL_TAG}(\d+)", str(rendered["class"]))[0]
        captions = [caption.extract() for caption in rendered.select("figcaption")]
        rendered.clear()
        rendered.extend([f"␞{number}␞", *captions])
    for heading in article.select("[data-anchor], .admonition.quiz"):
        heading.insert_before("␞␞")
    for image in article.select("img"):
        file = html / "chapters" / str(image["src"])
        content = base64.b64encode(file.read_bytes()).decode()
        image["src"] = f"data:{mimetypes.guess_type(file)[0]};base64,{content}"

    for position, piece in enumerate(map(str.strip, to_markdown(article).split("␞"))):
        if piece and position % 2 == 0:
            yield "markdown", piece
        elif piece.isdigit():
            yield "code", page.cells[int(piece)].source
        elif piece and _is_solved_by_code(page, piece):
            yield "code", "# Your answer"
        elif piece:
            yield "markdown", "*Your answer: double-click here to write it.*"


def _is_solved_by_code(page: Page, label: str) -> bool:
    inside = False
    for cell in page.cells:
        inside = cell.is_solution and (inside or cell.source.split("\n")[0].endswith(f" {label}"))
        if inside and cell.is_code and cell.is_published:
            return True
    return False
