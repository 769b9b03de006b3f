"""The settings in _config.yml, tried on the sample book. Its PDF needs the browser."""

import shutil
import sys
import zipfile
from contextlib import contextmanager

import nbformat
from pypdf import PdfReader
from sample_book import SECRETS, SampleBook

from tools.export.articles import read_article
from tools.project import PDF_NAME, ROOT, page_names


@contextmanager
def with_addresses(book):
    with (
        book.edited("_config.yml", ' url: ""', " url: https://github.com/owner/course"),
        book.edited("_config.yml", 'baseurl: ""', "baseurl: https://course.example/book"),
    ):
        yield


def test_the_addresses_turn_on_launch_links_and_links_to_the_site(tmp_path):
    book = SampleBook(tmp_path)
    with with_addresses(book):
        book.run("pdf")
    page = (book.site / "chapters" / "syntax.html").read_text(encoding="utf-8")
    assert 'href="https://github.com/owner/course"' in page
    assert "mybinder.org/v2/gh/owner/course/main?urlpath=lab/tree/notebooks/02-syntax.ipynb" in page
    assert "github/owner/course/blob/gh-pages/notebooks/syntax.ipynb" in page
    cells = nbformat.read(book.site / "notebooks" / "syntax.ipynb", as_version=4).cells
    assert "git+https://github.com/owner/course@main" in cells[1].source
    assert "(https://course.example/book/chapters/growth.html#fig-rate)" in cells[3].source

    reader = PdfReader(book.site / PDF_NAME)
    pages = [page.extract_text() for page in reader.pages]
    back = reader.get_destination_page_number(reader.outline[-1])
    text, at_the_back = "".join(pages[:back]), "".join(pages[back:])
    assert "secret" not in text
    assert [word for word in SECRETS if word not in at_the_back] == ["secretalt"]
    assert r"\lambda" not in text
    assert "(2.1)" in text


def test_one_setting_leaves_no_solution_and_no_way_to_the_repository(tmp_path):
    book = SampleBook(tmp_path)
    shutil.copy(ROOT / "chapters" / "setup.md", tmp_path / "chapters")
    with (
        with_addresses(book),
        book.edited("_config.yml", "solutions: true", "solutions: false"),
        book.edited("_toc.yml", "/references\n", "/references\n      - file: chapters/setup\n"),
    ):
        book.run("pdf")
    assert (book.site / PDF_NAME).is_file()
    question, ways = "how many months", ["owner/course", "repository's folder"]
    assert book.words_published([*SECRETS, "blunder", *ways, question]) == {question}
    (wheel,) = book.site.glob("*.whl")
    assert "trendbook/data/california_population.csv" in zipfile.ZipFile(wheel).namelist()
    setup = read_article(book.site, "setup")
    assert f"pip install {wheel.name} jupyterlab" in setup.text and "repository" not in setup.text
    assert setup.select(f"a[href='../{wheel.name}']")


def test_the_manuals_chapter_joins_the_real_book_and_passes_its_tests(tmp_path):
    book = SampleBook(tmp_path)
    for folder in ("chapters", "tests", "docs", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "_toc.yml", tmp_path)
    if "growth" not in page_names():
        first = f"      - file: chapters/{page_names(numbered_only=True)[0]}\n"
        toc = (tmp_path / "_toc.yml").read_text(encoding="utf-8")
        (tmp_path / "_toc.yml").write_text(
            toc.replace(first, first + "      - file: chapters/growth\n")
        )
    book.run("update-outputs", "growth")
    book.call(sys.executable, "-m", "pytest", "-q", "tests/book/test_structure.py")
    book.run("book")
    assert "Exercise 2.1" in read_article(book.site, "growth").text
    guide = read_article(book.site, "instructors")
    number = read_article(book.site, "solvers").select("h1")[0].text.partition(".")[0]
    assert f"leave out chapter {number}" in guide.text
