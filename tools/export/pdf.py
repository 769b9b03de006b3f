"""Join the built pages into one, with the solutions at the back, and print it."""

import json
import re
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import sync_playwright
from pypdf import PdfReader, PdfWriter

from tools.export.articles import link_target, read_article
from tools.export.browser import chromium
from tools.project import PDF_NAME

_PAGE = """<!DOCTYPE html>
<html lang="en" data-theme="light"><head><meta charset="utf-8"><title>{title}</title>{styles}
<style>@page {{ size: letter; margin: 20mm 18mm; font: 8pt sans-serif; color: #555;
  @top-left {{ content: {running_head} }} @bottom-center {{ content: counter(page) }} }}</style>
<script>MathJax = {{options: {{ignoreHtmlClass: "mathjax_ignore", processHtmlClass: "math"}}}}
</script><script src="../_static/mathjax/tex-chtml.js"></script></head>
<body class="whole-book"><h1>{title}</h1><nav>{contents}</nav>
<div class="bd-content">{articles}</div></body></html>"""
_NUMBER_THE_CONTENTS = """(pages) => document.querySelectorAll("nav a")
  .forEach((link) => { link.dataset.page = pages[link.hash.slice(1)] + 1; })"""


def write_pdf(names: list[str], html: Path, title: str) -> None:
    articles = [_printable(read_article(html, name), name, names) for name in names]
    articles += _solutions(articles)
    headings = [heading for article in articles for heading in article.select("h1, h2")]
    contents = ""
    for number, heading in enumerate(headings):
        heading["id"] = f"heading-{number}"
        contents += f'<a class="{heading.name}" href="#{heading["id"]}">{escape(heading.text)}</a>'
    # Take the site's styles but not its scripts, so that nothing is folded away.
    first = (html / "chapters" / f"{names[0]}.html").read_text(encoding="utf-8")
    styles = "".join(re.findall(r'<link [^>]*rel="stylesheet"[^>]*>', first))
    for number, article in enumerate(articles):
        head = _css_text(article.select("h1")[0].text)
        styles += f"<style>@page part{number} {{ @top-right {{ content: {head} }} }}</style>"
        article["style"] = f"page: part{number}"
    joined, path = html / "chapters" / "whole-book.html", html / PDF_NAME
    parts = {"styles": styles, "contents": contents, "articles": "".join(map(str, articles))}
    page = _PAGE.format(title=escape(title), running_head=_css_text(title), **parts)
    joined.write_text(page, encoding="utf-8")
    with sync_playwright() as playwright:
        tab = chromium(playwright).new_page()
        tab.goto(joined.as_uri())
        tab.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
        for _ in range(2):  # the first printing finds each heading's page
            tab.pdf(path=path, prefer_css_page_size=True, print_background=True, tagged=True)
            reader = PdfReader(path)
            places = reader.named_destinations.items()
            pages = {name[1:]: reader.get_destination_page_number(at) or 0 for name, at in places}
            tab.evaluate(_NUMBER_THE_CONTENTS, pages)
    joined.unlink()
    writer, chapter = PdfWriter(clone_from=reader), None
    for heading in headings:
        parent = None if heading.name == "h1" else chapter
        place = pages[str(heading["id"])]
        bookmark = writer.add_outline_item(title=heading.text, page_number=place, parent=parent)
        chapter = parent or bookmark
    writer.write(path)


def _css_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("<", r"\3c ")


def _printable(article: Tag, name: str, names: list[str]) -> Tag:
    """Prefix ids with the page's name, since every chapter has an "exercises"."""
    for element in article.select("[id]"):
        if not element.find_parent(class_="cell_output") or element.name == "figure":
            element["id"] = f"{name}--{element['id']}"
    article["id"] = f"{name}--"
    for link in article.select("a[href]"):
        target = link_target(link, name)
        if target and target[0] in names:
            link["href"] = "#" + "--".join(target)
        elif target:
            link.unwrap()
    for folded in article.select("details"):
        folded["open"] = ""
    return article


def _solutions(articles: list[Tag]) -> list[Tag]:
    """Move them all to one article, each under the name of its exercise or question."""
    page = '<article class="bd-article"><h1>Solutions</h1></article>'
    back = (soup := BeautifulSoup(page, "html.parser")).select("article")[0]
    for article in articles:
        if boxes := article.select(".admonition.solution, .answer"):
            back.append(soup.new_tag("h3", string=article.select("h1")[0].text))
        for box in boxes:
            if asked := box.find_previous(class_=["exercise", "quiz"]):
                title = box.select(".admonition-title")[0]
                title.string = f"{title.text}: {asked.select('.admonition-title')[0].text}"
        back.extend(boxes)
    return [back] if back.select(".admonition") else []
