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

import trendbook as tb
from tools.export.articles import read_article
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
# Whatever is clipped without a cue after it, and any cue with nothing to scroll to.
CUT_OFF = """() => [
  ...[...document.querySelectorAll("article :is(mjx-math, table, pre)")].filter((content) => {
    let box = content;
    while (box && !/auto|hidden|scroll/.test(getComputedStyle(box).overflowX)) {
      box = box.parentElement;
    }
    const right = box ? Math.min(box.getBoundingClientRect().right, innerWidth) : innerWidth;
    const clipped = content.getBoundingClientRect().right > right + 4
      || (content == box && box.scrollWidth > box.clientWidth + 4);
    return clipped && !(box?.closest(".math") ?? box)?.nextElementSibling?.matches(".scroll-cue");
  }),
  ...document.querySelectorAll("span.math:not(.too-wide) + .scroll-cue"),
]"""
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
    tab.wait_for_function(f"({CUT_OFF})().length == 0", timeout=5000)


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
    assert re.findall(r"\]\((?!#|https?:|data:)[^)]*\)", prose) == []
    assert set(re.findall(r"\]\(#([^)]*)\)", prose)) <= {cell.id for cell in cells}
    code = [cell.source for cell in cells if cell.cell_type == "code" and "%pip" not in cell.source]
    page = read_page(name)
    expected = [cell.source for cell in page.cells if cell.is_code and cell.is_for_students]
    assert [source for source in code if source != "# Your answer"] == expected
    exercises = sum(cell.directive in ("exercise", "exercise-start") for cell in page.cells)
    answer_cells = sum(bool(re.match(r"\W+Your answer", cell.source)) for cell in cells)
    assert answer_cells + sum("starter" in cell.tags for cell in page.cells) >= exercises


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
    names = [name.removeprefix("notebooks/") for name in archive.namelist()]
    assert [name.partition("-")[2] for name in names] == [f"{name}.ipynb" for name in HANDED_OUT]
    assert names == sorted(names) and f"01-{FIRST_CHAPTER}.ipynb" in names
    for name, following in zip(names, [*names[1:], None], strict=True):
        cells = nbformat.reads(archive.read(f"notebooks/{name}").decode(), 4).cells
        assert following is None or cells[-1].source.endswith(f"]({following})")
        text = "\n".join(cell.source for cell in cells)
        assert set(re.findall(r"\]\(([\w-]+\.ipynb)", text)) <= set(names)


def test_a_notebook_downloads_from_a_site_on_disk(browser):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((SITE / "chapters" / f"{FIRST_CHAPTER}.html").as_uri())
        notebook = SITE / "notebooks" / f"{FIRST_CHAPTER}.ipynb"
        assert download(tab, "This notebook") == notebook.read_bytes()


def test_the_phone_menu_opens_and_leads_to_a_chapter(visit):
    tab = visit(PAGES[0])
    tab.set_viewport_size(PHONE)
    tab.locator("button.primary-toggle:visible").click()
    tab.locator(f"dialog[open] a[href='{FIRST_CHAPTER}.html']").click()
    expect(tab).to_have_url(re.compile(f"{FIRST_CHAPTER}.html"))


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


def test_on_a_phone_a_figure_enlarges_and_the_contents_close(visit):
    tab = visit(FIRST_CHAPTER)
    tab.set_viewport_size(PHONE)
    tab.locator("figure img").first.click()
    assert tab.locator("dialog[open] img").bounding_box()["width"] > 2 * PHONE["width"]
    tab.get_by_role("button", name="✕ Close").click()
    tab.locator("button.secondary-toggle:visible").click()
    tab.locator("dialog[open] a", has_text="Quiz").click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator("h2", has_text="Quiz")).to_be_in_viewport()


@pytest.mark.skipif(not COURSE["solutions"], reason="this site has no solutions")
def test_an_answer_is_shut_before_the_scripts_arrive_and_on_paper(tab, site_url):
    answers = ":is(.answer, .solution) p:not(.admonition-title):visible"
    tab.goto(f"{site_url}/chapters/{FIRST_CHAPTER}.html")
    tab.evaluate("window.dispatchEvent(new Event('beforeprint'))")
    tab.emulate_media(media="print")
    expect(tab.locator(answers)).to_have_count(0)
    tab.emulate_media(media="screen")
    tab.route("**/*.js*", lambda route: route.abort())
    tab.reload()
    expect(tab.locator(answers)).to_have_count(0)


def test_code_is_not_wrapped_numbers_line_up_and_a_cited_work_is_marked(visit):
    tab = visit(FIRST_CHAPTER)
    expect(tab.locator(".cell_input pre").first).to_have_css("white-space", "pre")
    expect(tab.locator(".cell_input .scroll-cue")).to_have_count(0)
    for cell in ("td", "thead th"):
        expect(tab.locator(f"table.dataframe {cell}").first).to_have_css("text-align", "right")
    tab.locator("article a[href^='references.html#']").first.click()
    expect(tab.locator(".citation:target")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
