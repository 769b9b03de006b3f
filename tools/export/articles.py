"""Read built pages back. Notebooks and PDF start from these, so their numbering is the site's."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag


def read_article(html: Path, name: str) -> Tag:
    """A page's own content, without the theme around it."""
    text = (html / "chapters" / f"{name}.html").read_text(encoding="utf-8")
    article = BeautifulSoup(text[text.index("<article") :], "html.parser").select("article")[0]
    for furniture in article.select(".headerlink, .toctree-wrapper, .citation > .label, script"):
        furniture.decompose()
    return article


def link_target(link: Tag, this_page: str) -> tuple[str, str] | None:
    """The page (or file) and anchor that a link points to, or None if it leaves the site."""
    url = urlsplit(str(link["href"]))
    if url.scheme or url.netloc:
        return None
    return PurePosixPath(url.path).name.removesuffix(".html") or this_page, unquote(url.fragment)
