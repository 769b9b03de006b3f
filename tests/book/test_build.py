"""Build the sample book, and read what it publishes."""

import nbformat
import pytest
from sample_book import SECRETS, SampleBook
from tools.articles import read_article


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


def test_there_are_no_launch_links_without_a_repository(book):
    page = (book.site / "chapters" / "growth.html").read_text(encoding="utf-8")
    assert "../notebooks/growth.ipynb" in page
    assert [word for word in ["github.com", "mybinder", "colab"] if word in page] == []


def test_a_student_notebook_is_plain_markdown_without_solutions(book):
    cells = nbformat.read(book.site / "notebooks" / "syntax.ipynb", as_version=4).cells
    text = "\n".join(cell.source for cell in cells)
    assert "secret" not in text
    assert "answer = None" in [cell.source for cell in cells if cell.cell_type == "code"]
    for expected in [
        "[(1.1)](growth.ipynb#cell-id=section-0)",
        "[this section](#section-1)",
        '<a id="section-1"></a>\n\n## 2.1. Numbers',
        r"\tag{2.1}$$",
        "$a_1 < b_1$",
        "Hodrick and Prescott",
        "```python\ndef confirm(",
        "### Exercise 2.1",
        "> **Question 1**",
    ]:
        assert expected in text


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
