"""What every chapter must have. These tests read the chapters and references, and run nothing."""

import re

import pytest

from tools.checks import references
from tools.checks.references import text_of
from tools.pages import read_page
from tools.project import REFERENCES, page_names
from trendbook.teaching import CORRECT, NOT_ATTEMPTED, NOT_YET

# These chapters promise exercises and a quiz. One that an instructor adds may have any or none.
WITH_EXERCISES = {"population", "anomalies", "shrinkage", "cross-validation", "likelihood"}
WITH_EXERCISES |= {"simulation", "comparisons", "changepoints", "solvers"}
WITH_QUIZ = sorted((WITH_EXERCISES | {"your-data"}) & set(page_names()))
every_page = pytest.mark.parametrize("name", page_names())


@pytest.mark.parametrize("name", sorted(WITH_EXERCISES & set(page_names())))
def test_four_exercises_each_with_a_folded_solution(name):
    gates = [cell for cell in read_page(name).cells if cell.directive.endswith("-start")]
    exercises = len(gates) // 2
    assert [gate.directive for gate in gates] == ["exercise-start", "solution-start"] * exercises
    assert exercises >= 4
    assert all("dropdown" in gate.classes for gate in gates[1::2])


@pytest.mark.parametrize("name", WITH_QUIZ)
def test_three_quiz_questions_each_with_a_folded_answer(name):
    boxes = [cell for cell in read_page(name).cells if {"quiz", "answer"} & set(cell.classes)]
    assert [box.is_solution for box in boxes] == [False, True] * (len(boxes) // 2)
    assert len(boxes) // 2 >= 3
    assert all("dropdown" in box.classes for box in boxes[1::2])


def test_no_letter_is_the_answer_to_half_of_the_questions():
    cells = [cell for name in WITH_QUIZ for cell in read_page(name).cells]
    letters = [re.search(r"\*\*(\w)", cell.source)[1] for cell in cells if "answer" in cell.classes]
    assert max(map(letters.count, "ABC"), default=0) <= 0.4 * len(letters) + 2


@pytest.mark.parametrize("name", sorted({*WITH_QUIZ, "instructors", "credits"} & set(page_names())))
def test_no_number_of_a_chapter_or_exercise_is_typed(name):
    prose = "\n".join(cell.source for cell in read_page(name).cells if not cell.is_code)
    typed = r"(?i)\b(?:chapter|exercise|section|figure)s? \d[\d.]*(?![\d.]| of \{cite)"
    assert re.findall(typed, prose) == []


@every_page
def test_every_figure_has_a_caption_and_alt_text(name):
    page = read_page(name)
    drawing = {cell.source for cell in references.read(page) if has_figure(cell)}
    for cell in page.cells:
        if cell.is_published and cell.is_code and cell.source in drawing:
            options = cell.metadata.get("mystnb", {})
            assert options.get("figure", {}).get("caption"), f"{page.where(cell)} has no caption"
            assert options.get("image", {}).get("alt"), f"{page.where(cell)} has no alt text"


def has_figure(cell):
    return re.search(r"^Figure$", text_of(cell), re.MULTILINE) is not None


@every_page
def test_each_check_rejects_the_starter_accepts_the_solution_and_rejects_the_mistake(name):
    page = read_page(name)
    checks = [cell for cell in page.cells if "check" in cell.tags]
    assert len(checks) == sum("starter" in cell.tags for cell in page.cells)
    runs = [cell for cell in references.read(page) if {"check", "mistake"} & {*cell.metadata.tags}]
    runs = [cell for cell in runs if not cell.source.endswith("check='')")]
    starts = [number for number, cell in enumerate(runs) if "check" in cell.metadata.tags]
    assert len(starts) == len(checks), "run `make update-outputs`"
    for check, start, stop in zip(checks, starts, [*starts[1:], None], strict=False):
        untouched, *tried = map(text_of, runs[start:stop])
        assert tried, f"{page.where(check)} needs a solution and a mistake"
        assert set(untouched.splitlines()) == {NOT_ATTEMPTED}, page.where(check)
        for solved, mistaken in (text.split("With the mistake:\n") for text in tried):
            assert set(solved.splitlines()) == {CORRECT}, page.where(check)
            assert NOT_YET in mistaken, page.where(check)


@every_page
def test_no_output_shows_an_address_a_numpy_wrapper_or_a_negative_zero(name):
    noise = re.compile(r".*(?: at 0x|np\.(?:float|int|True|False)|-0\.0*(?![\d.])).*")
    printed = "\n".join(map(text_of, references.read(read_page(name))))
    assert noise.findall(printed) == []


def test_the_references_are_those_of_the_present_chapters():
    pages = references.checked_pages()
    assert set(REFERENCES.glob("*.ipynb")) == set(map(references.path_of, pages))
    assert [page.name for page in pages if not references.is_current(page)] == []
