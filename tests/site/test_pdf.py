"""The book's own PDF, if it was built."""

import re
import unicodedata

import pytest
from pypdf import PdfReader

from tools.pages import read_page
from tools.project import PDF_NAME, SITE, page_names

pytestmark = pytest.mark.skipif(not (SITE / PDF_NAME).exists(), reason="run `make pdf` first")


def squeezed(text):
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


@pytest.fixture(scope="module")
def reader():
    return PdfReader(SITE / PDF_NAME)


@pytest.fixture(scope="module")
def pages(reader):
    return [page.extract_text() for page in reader.pages]


def test_contents_bookmarks_and_running_heads_agree_and_no_heading_is_stranded(reader, pages):
    first = reader.get_destination_page_number(reader.outline[0])
    contents, chapter = squeezed("".join(pages[:first])), ""
    for entry in reader.outline:
        for mark in entry if isinstance(entry, list) else [entry]:
            number, title = reader.get_destination_page_number(mark), squeezed(mark.title)
            chapter = title if mark is entry else chapter
            assert f"{title}{number + 1}" in contents
            text = squeezed(pages[number])
            assert text.count(chapter) >= 1 + (mark is entry)
            after = text[text.index(title) + len(title) :]
            assert len(after) > len(chapter) + len(squeezed(reader.metadata.title)) + 15, title


def test_folded_code_is_printed_and_a_sliders_handle_is_not(pages):
    text = squeezed("".join(pages))
    for name in page_names():
        for cell in read_page(name).cells:
            if "hide-input" in cell.tags and cell.is_for_students:
                assert squeezed(cell.source.splitlines()[0]) in text
    assert re.findall(r"(?m)^λ\s*\nλ = .*degrees of freedom", "\n".join(pages)) == []
