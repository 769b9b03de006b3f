"""Build the sample book, and read what it publishes."""

import zipfile
from pathlib import Path

import nbformat
import pytest
from sample_book import SECRETS, SampleBook

from tools.export.articles import read_article


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = SampleBook(tmp_path_factory.mktemp("book"))
    book.run("book")
    return book


def test_solutions_are_published_but_mistakes_and_claims_are_not(book):
    assert book.words_published([*SECRETS, "blunder", "one is one"]) == set(SECRETS)


def test_numbers_are_plain_text_and_a_mistake_does_not_change_them(book):
    text = read_article(book.site, "syntax").get_text()
    assert "The series has 1 century of data" in text
    assert "the value is still 12." in text
    assert "A value is text: a_b * $1 <i>. 1895. That was a year." in text
    assert read_article(book.site, "syntax").select("img")[0]["alt"].startswith("The 12 months")


def test_there_are_no_launch_links_without_a_repository(book):
    page = (book.site / "chapters" / "growth.html").read_text(encoding="utf-8")
    assert "../notebooks/growth.ipynb" in page
    assert [word for word in ["github.com", "mybinder", "colab"] if word in page] == []


def test_a_student_notebook_is_plain_markdown_without_solutions(book):
    with zipfile.ZipFile(book.site / "notebooks.zip") as archive:
        names = [name.removeprefix("notebooks/") for name in archive.namelist()]
        cells = nbformat.reads(archive.read("notebooks/02-syntax.ipynb").decode(), 4).cells
    assert names == [
        f"{n}.ipynb" for n in ("00a-welcome", "01-growth", "02-syntax", "99a-references")
    ]
    text = "\n".join(cell.source for cell in cells)
    assert "secret" not in text
    assert "answer = None" in [cell.source for cell in cells if cell.cell_type == "code"]
    for expected in [
        "[(1.1)](01-growth.ipynb#cell-id=section-0)",
        "[this section](#section-1)",
        '<a id="section-1"></a>\n\n## 2.1. Numbers',
        r"\tag{2.1}$$",
        "$a_1 < b_1$",
        "Hodrick and Prescott",
        "```python\ndef confirm(",
        "### Exercise 2.1",
        "> **Question 1**",
        "Why twelve?\n*Your answer",
        "solutions and quiz answers are on this chapter",
        "Next: [References](99a-references.ipynb)",
    ]:
        assert expected in text


def test_a_notebook_alone_links_to_no_other_and_lists_what_it_cites(book):
    text = (book.site / "notebooks" / "syntax.ipynb").read_text(encoding="utf-8")
    assert ".ipynb" not in text
    assert "Postwar" in text.partition("Works cited")[2]


def test_the_standard_command_publishes_nothing_stale(tmp_path):
    book = SampleBook(tmp_path)
    book.jupyter_book()
    assert book.words_published(SECRETS) == set(SECRETS)
    before = read_article(book.site, "growth").text
    with book.edited("src/trendbook/data/california_population.csv", "\n1910,", "\n1910,1"):
        book.jupyter_book()
        assert read_article(book.site, "growth").text != before
        with book.edited("_config.yml", "solutions: true", "solutions: false"):
            book.jupyter_book()
            assert book.words_published(SECRETS) == set()
            assert len(list(book.site.glob("_images/*"))) == 1
    with book.edited("chapters/growth.md", "lam=1e4", "lam=-1"):
        for _ in range(2):
            assert "chapters/growth.md:10: ValueError" in book.jupyter_book(succeeds=False)


def test_settings_of_version_1_still_build_and_still_hide_solutions(tmp_path):
    book = SampleBook(tmp_path)
    stored = (Path(__file__).parent / "config_version_1.yml").read_text(encoding="utf-8")
    (tmp_path / "_config.yml").write_text(stored.replace("solutions: true", "solutions: false"))
    book.run("book")
    assert "the value is still 12." in read_article(book.site, "syntax").text
    assert book.words_published(SECRETS) == set()


def test_captions_and_folded_code_reach_the_student(book):
    text = (book.site / "notebooks" / "growth.ipynb").read_text(encoding="utf-8")
    assert "rate.plot(" in text
    assert "Fig. 1.1 The growth rate, which ends at 0." in text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("```{code-cell}\n1 / 0\n```", "chapters/welcome.md:3: ZeroDivisionError"),
        ("```{code-cell}\nimport warnings\nwarnings.warn('edge')\n```", "wrote a warning"),
        ("[](#nowhere)", "chapters/welcome.md:3: WARNING"),
        ("It is {eval}`nothing`.", "chapters/welcome.md:3: NameError"),
        ("(a)=\n## A\n\n(a)=\n## B", "welcome.md:6: the label a is also at chapters/welcome.md:3"),
    ],
)
def test_a_failed_build_leaves_nothing_to_publish(tmp_path, fault, message):
    book = SampleBook(tmp_path)
    book.site.mkdir(parents=True)
    (book.site / "index.html").write_text("an earlier build")
    (tmp_path / "chapters" / "welcome.md").write_text(f"# Welcome\n\n{fault}\n")
    for name in ["growth", "syntax"]:
        (tmp_path / "chapters" / f"{name}.md").write_text("# Nothing to run\n")
    assert message in book.run("book", succeeds=False)
    assert not book.site.exists()


def test_a_preview_needs_no_other_page(tmp_path):
    book = SampleBook(tmp_path)
    (tmp_path / "chapters" / "growth.md").unlink()
    (tmp_path / "chapters" / "syntax.md").write_text("```{solution-start} unfinished\n```")
    book.run("preview", "welcome")
    assert "A sample book" in read_article(tmp_path / "_build/preview/welcome", "welcome").text
