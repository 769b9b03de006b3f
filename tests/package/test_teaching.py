import numpy as np
import pandas as pd
import pytest

from trendbook.teaching import (
    CORRECT,
    NOT_ATTEMPTED,
    NOT_YET,
    ClaimError,
    check_answer,
    check_function,
    confirm,
)

DAY = pd.Timestamp("1958-01-01")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (0.1 + 0.2, 0.3),
        (1e-17, 0.0),
        (pd.Series([1.0, 2.0], index=[5, 6]), np.array([1, 2])),
        (np.array([1.0, 2.0]), [1, 2]),
        ([np.nan, 1.0], np.array([np.nan, 1.0])),
        ((3, [1, 2]), (3, np.array([1, 2]))),
        ({"b": 2, "a": 1}, {"a": 1, "b": 2}),
        ([2, 1], {1, 2}),
        (" LASSO", "lasso"),
        (np.True_, True),
        (DAY, DAY),
    ],
)
def test_right_answers_are_accepted(answer, expected, capsys):
    check_answer(answer, expected, hint="A hint.")
    assert capsys.readouterr().out == "Correct.\n"


@pytest.mark.parametrize(
    "expected", [7.25, np.full(3, 7.25), (7.25, 8), {"a": 7.25}, {7.25, 8}, "ridge", True, DAY]
)
@pytest.mark.parametrize(
    "answer",
    [7.26, 0, np.nan, 10**400, "7.25", [], [7.25] * 4, [[1], [1, 2]], {"b": 1}, len, pd.NA, ...],
    ids=lambda answer: type(answer).__name__,
)
def test_wrong_answers_of_any_type_get_the_hint_and_nothing_more(answer, expected, capsys):
    check_answer(answer, expected, hint="A hint.")
    assert capsys.readouterr().out == "Not yet. A hint.\n"


@pytest.mark.parametrize("answer", [None, (None, None), {"a": None}])
def test_an_untouched_starter_is_not_attempted(answer, capsys):
    check_answer(answer, 1.0)
    assert capsys.readouterr().out == "Not attempted yet.\n"


def test_one_number_does_not_stand_for_an_array(capsys):
    check_answer(2.0, np.full(3, 2.0))
    assert capsys.readouterr().out == "Not yet.\n"


def test_tolerances(capsys):
    check_answer(101, 100, rtol=0.02)
    check_answer(103, 100, rtol=0.02)
    check_answer(0.01, 0, atol=0.02)
    check_answer(2e-9, 1e-9)
    assert capsys.readouterr().out.splitlines() == ["Correct.", "Not yet."] * 2


def test_confirm_names_every_broken_claim_and_no_other():
    with pytest.raises(ClaimError) as raised:
        confirm({"first": False, "second": np.True_, "third": np.False_})
    assert str(raised.value) == "No longer holds: first\nNo longer holds: third"


@pytest.mark.parametrize("value", [0.3, np.array([True, False]), "yes"])
def test_confirm_refuses_what_is_merely_truthy(value):
    with pytest.raises(TypeError, match="'It cooled' needs True or False"):
        confirm({"It cooled": value})


def test_a_function_gets_copies_and_must_pass_every_case(capsys):
    def spoiler(values):
        values += 1
        return values.sum()

    values = np.zeros(2)
    check_function(spoiler, (values, 2), (values, 2))
    check_function(spoiler, (values, 2), (np.ones(2), 2), hint="Look again.")
    check_function(lambda values: None, (values, 2), (values, 2))
    assert capsys.readouterr().out == f"{CORRECT}\n{NOT_YET} Look again.\n{NOT_ATTEMPTED}\n"
    assert not values.any()
