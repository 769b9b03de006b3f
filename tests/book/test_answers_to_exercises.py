"""Each check meets right and wrong answers that were written without a look at it.

They are in `answers/`, each after a line such as `# %% ex-doubling wrong: base ten`.
"""

import ast
import re
from copy import deepcopy
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import trendbook as tb
from tools.pages import read_page
from tools.project import page_names
from trendbook.teaching import CORRECT, NOT_YET, ONLY_PRINTS

FILES = [Path(__file__).parent / "answers" / f"{name}.py" for name in page_names()]
ANSWERS = [
    (path.stem, *found)
    for path in filter(Path.exists, FILES)
    for found in re.findall(
        r"(?ms)^# %% (\S+) (right|wrong): ([^\n]*)(.*?)(?=^# %%|\Z)", path.read_text("utf-8")
    )
]


def checks(chapter):
    found, label = {}, None
    for cell in read_page(chapter).cells:
        if cell.directive == "exercise-start":
            label = re.search(r":label: (\S+)", cell.source)[1]
        if "check" in cell.tags:
            found[label] = cell.source
    return found


EXERCISES = [(name, label) for name in sorted({a[0] for a in ANSWERS}) for label in checks(name)]


@cache
def after_running(chapter):
    names = {"display": print}
    with plt.rc_context():
        plt.switch_backend("agg")
        for cell in read_page(chapter).cells:
            if cell.is_code and cell.is_for_students and "check" not in cell.tags:
                exec(cell.source, names)
                plt.close("all")
    return names


def verdict(chapter, label, answer, capsys):
    names = {
        name: deepcopy(value) if isinstance(value, tb.TrendFit) else value
        for name, value in after_running(chapter).items()
    }
    exec(answer, names)
    capsys.readouterr()
    exec(checks(chapter)[label], names)
    return capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    ("chapter", "label", "kind", "why", "code"),
    [answer for answer in ANSWERS if answer[:2] in EXERCISES],
    ids=lambda text: text if "\n" not in text else "",
)
def test_a_check_tells_right_from_wrong(chapter, label, kind, why, code, capsys):
    assert verdict(chapter, label, code, capsys).startswith(CORRECT if kind == "right" else NOT_YET)


@pytest.mark.parametrize(("chapter", "label"), sorted({a[:2] for a in ANSWERS} & set(EXERCISES)))
def test_a_check_has_cases_and_answers_enough_and_notices_printing(chapter, label, capsys):
    kinds = [answer[2] for answer in ANSWERS if answer[1] == label]
    assert kinds.count("right") >= 2 and kinds.count("wrong") >= 3
    function, *cases = ast.parse(checks(chapter)[label]).body[-1].value.args
    assert len(cases) >= 2
    assert ONLY_PRINTS in verdict(chapter, label, f"{function.id} = print", capsys)
