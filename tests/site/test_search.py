"""Searching the built site, as a reader does."""

import re

import pytest
from playwright.sync_api import expect

from tools.export.articles import read_article
from tools.project import SITE, page_names

pytestmark = pytest.mark.skipif("glossary" not in page_names(), reason="these are our own words")


def search(visit, query):
    tab = visit(page_names()[0])
    tab.locator("button.search-button__button:visible").click()
    tab.locator("input[type=search]:visible").fill(query)
    tab.keyboard.press("Enter")
    expect(tab.locator("#search-results")).to_contain_text(query)
    return tab, tab.locator("#search-results li")


@pytest.mark.parametrize(
    ("query", "chapter"), [("autocorrelation", "population"), ("soft threshold", "shrinkage")]
)
def test_a_result_lands_on_its_passage_with_the_words_marked(visit, query, chapter):
    tab, results = search(visit, query)
    expect(results.first).to_contain_text("Glossary")
    results.nth(1).locator("a").click()
    expect(tab).to_have_url(re.compile(f"{chapter}.html"))
    tab.wait_for_load_state("networkidle")
    expect(tab.locator("mark", has_text=query.split()[0]).first).to_be_in_viewport()


def test_a_function_leads_to_its_reference(visit):
    link = search(visit, "tb.fit_trend")[1].first.locator("a")
    expect(link).to_have_attribute("href", re.compile(r"api\.html.*#trendbook\.fit_trend$"))


def test_every_result_has_the_words_and_no_raw_tex(visit):
    tab, results = search(visit, "AR(1)")
    expect(tab.locator("#search-results mjx-container").first).to_be_visible()
    for text in results.all_inner_texts():
        assert "AR(1)" in text and "\\" not in text


def test_a_query_stays_text(visit):
    tab, results = search(visit, "<i>[a(*")
    assert results.count() == tab.locator("#search-results i").count() == 0


@pytest.mark.parametrize("name", page_names(numbered_only=True))
def test_no_answer_can_be_found(name):
    index = (SITE / "passages.js").read_text(encoding="utf-8")
    for paragraph in read_article(SITE, name).select(".answer p[id], .solution p[id]"):
        assert f'{name}.html#{paragraph["id"]}"' not in index
