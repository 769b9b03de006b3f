"""Every page of the built site, in a real browser."""

import re
import zipfile
from functools import cache
from io import BytesIO
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from tools.articles import read_article

import trendbook as tb
from tools.pages import read_page
from tools.project import SITE, page_names, read_config

COURSE = read_config()["course"]
PAGES = page_names()
HANDED_OUT = [name for name in PAGES if name not in COURSE["site_only"]]
FIRST_CHAPTER = page_names(numbered_only=True)[0]
WITH_SLIDERS = [
    name
    for name in PAGES
    if any(cell.is_code and "lam_slider(" in cell.source for cell in read_page(name).cells)
]
PHONE = {"width": 360, "height": 740}
RAW_MYST = r"\{(?:eval|eq|numref|ref|cite\S*)\}|:::|```\{"
every_page = pytest.mark.parametrize("name", PAGES)

UNFOLD = """() => {
  document.querySelectorAll("article details").forEach((box) => { box.open = true; });
  document.querySelectorAll("article .toggle-hidden .admonition-title")
    .forEach((title) => title.click());
}"""
PROSE = """(article) => {
  const copy = article.cloneNode(true);
  copy.querySelectorAll("mjx-container, pre, code, script, style").forEach((part) => part.remove());
  return copy.textContent;
}"""
FINISH_FADING = "document.getAnimations().forEach((animation) => animation.finish())"


def serious_findings(tab):
    tab.evaluate(FINISH_FADING)
    # Preloading fetches the style sheets' imports again, from the wrong folder.
    options = {"resultTypes": ["violations"], "preload": False}
    results = Axe().run(tab, context="article.bd-article", options=options)
    return [
        (violation["id"], node["html"][:120], node["failureSummary"])
        for violation in results.response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


@every_page
def test_mathematics_is_typeset_and_pictures_are_described(visit, name):
    article = visit(name).locator("article.bd-article")
    assert re.findall(rf".*(?:\\[a-zA-Z(\[]|\$|{RAW_MYST}).*", article.evaluate(PROSE)) == []
    # MathJax shows an unknown command in red, and does not count it as an error.
    assert article.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []
    for image in article.locator("img").all():
        assert len(image.get_attribute("alt").split()) >= 5, image.get_attribute("src")
        assert image.evaluate("image => image.naturalWidth") > 0


@every_page
def test_page_is_accessible_in_both_themes_and_fits_a_phone(visit, name):
    tab = visit(name)
    tab.evaluate(UNFOLD)
    assert serious_findings(tab) == []
    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
    assert serious_findings(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@every_page
def test_links_lead_somewhere(name):
    path = SITE / "chapters" / f"{name}.html"
    for link in parsed(path).select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), link
            assert not url.fragment or parsed(target).find(id=unquote(url.fragment)), link


@pytest.mark.parametrize("name", HANDED_OUT)
def test_notebook_has_no_raw_myst_no_solution_and_no_dead_link(name):
    cells = nbformat.read(SITE / "notebooks" / f"{name}.ipynb", as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert re.findall(rf".*(?:{RAW_MYST}|\*\*(?:Solution|Answer)\*\*).*", prose) == []
    for file in re.findall(r"\]\(([\w-]+\.\w+)[#)]", prose):
        assert (SITE / "notebooks" / file).is_file()
    code = [cell.source for cell in cells if cell.cell_type == "code" and "%pip" not in cell.source]
    page = read_page(name)
    assert code == [cell.source for cell in page.cells if cell.is_code and cell.is_for_students]


@pytest.mark.skipif("api" not in PAGES, reason="the book has no API reference")
def test_the_api_reference_covers_every_public_name():
    documented = {term.get("id") for term in read_article(SITE, "api").select("dt")}
    public = [f"trendbook.{name}" for name in tb.__all__ if callable(getattr(tb, name))]
    assert {*public, "trendbook.datasets.population"} - documented == set()


def download(tab, label):
    tab.locator(".dropdown-download-buttons > button").click()
    with tab.expect_download() as started:
        tab.get_by_role("link", name=label).first.click()
    return started.value.path().read_bytes()


@pytest.mark.parametrize("name", [name for name in HANDED_OUT if read_page(name).has_code])
def test_a_page_with_code_offers_its_notebook(visit, name):
    notebook = SITE / "notebooks" / f"{name}.ipynb"
    assert download(visit(name), "This notebook") == notebook.read_bytes()


def test_the_zip_has_every_notebook(visit):
    archive = zipfile.ZipFile(BytesIO(download(visit(FIRST_CHAPTER), "All notebooks")))
    assert archive.namelist() == [f"notebooks/{name}.ipynb" for name in HANDED_OUT]


def test_the_phone_menu_opens_and_leads_to_a_chapter(visit):
    tab = visit(PAGES[0])
    tab.set_viewport_size(PHONE)
    tab.locator("button.primary-toggle:visible").click()
    tab.locator(f"dialog[open] a[href='{FIRST_CHAPTER}.html']").click()
    expect(tab).to_have_url(re.compile(f"{FIRST_CHAPTER}.html"))


def test_search_finds_a_chapter(visit):
    tab = visit(FIRST_CHAPTER)
    longest_word = max(re.findall(r"[A-Za-z]+", tab.locator("article h1").inner_text()), key=len)
    tab.locator("button.search-button__button:visible").click()
    tab.locator("input[type=search]:visible").fill(longest_word)
    tab.keyboard.press("Enter")
    expect(tab.locator(f"#search-results a[href*='{FIRST_CHAPTER}.html']").first).to_be_visible()


@pytest.mark.skipif(not COURSE["solutions"], reason="this site has no solutions")
@pytest.mark.parametrize("kind", ["solution", "answer"])
def test_a_solution_is_folded_until_clicked(visit, kind):
    box = visit(FIRST_CHAPTER).locator(f".admonition.{kind}").first
    text = box.locator("p:not(.admonition-title)").first
    expect(text).to_be_hidden()
    box.locator(".admonition-title").first.click()
    expect(text).to_be_visible()


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_sliders_answer_the_keyboard_and_the_pointer(visit, name):
    tab = visit(name)
    tab.set_viewport_size(PHONE)
    tab.evaluate(UNFOLD)
    sliders = tab.locator(".tb-slider").all()
    assert sliders
    for slider in sliders:
        assert len(slider.inner_html().encode()) < 300_000
        handle, readout = slider.locator("input[type=range]"), slider.locator("output")
        handle.press("Home")
        first_text, first_picture = readout.inner_text(), slider.locator("svg").first.screenshot()
        handle.press("End")
        last_text = readout.inner_text()
        assert last_text != first_text
        assert slider.locator("svg").first.screenshot() != first_picture
        handle.click()
        assert readout.inner_text() not in (first_text, last_text)
