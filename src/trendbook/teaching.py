"""Checks for the book itself: a student's answers, and the conclusions in the text."""

import io
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

NOT_ATTEMPTED = "Not attempted yet."
CORRECT = "Correct."
NOT_YET = "Not yet."
ONLY_PRINTS = "Your function prints, but returns nothing. End it with `return` and the result."


class ClaimError(AssertionError):
    """A conclusion in the text is no longer supported by the data."""


def confirm(claims: Mapping[str, Any]) -> None:
    """Raise unless every conclusion still holds.

    Parameters
    ----------
    claims : dict
        Each conclusion in words, with a boolean that says whether it holds.

    Raises
    ------
    ClaimError
        Naming every conclusion that does not hold.

    Examples
    --------
    >>> confirm({"Two is more than one": 2 > 1})
    """
    for claim, holds in claims.items():
        # A number or an array would pass for true, and the claim would never be tested.
        if not isinstance(holds, bool | np.bool_):
            raise TypeError(f"The claim {claim!r} needs True or False, not {type(holds).__name__}.")
    broken = [claim for claim, holds in claims.items() if not holds]
    if broken:
        raise ClaimError("\n".join(f"No longer holds: {claim}" for claim in broken))


def check_answer(
    answer: Any, expected: Any, hint: str = "", rtol: float = 1e-6, atol: float = 0.0
) -> None:
    """Print whether an exercise's answer is right, without giving it away.

    Parameters
    ----------
    answer : object
        The student's answer. ``None`` means that there is none yet.
    expected : object
        A number, array, Series, text, date or set, or a tuple or dict of these.
    hint : str
        Printed after a wrong answer.
    rtol, atol : float
        Each number may be off by ``atol + rtol * abs(expected)``.

    Examples
    --------
    >>> check_answer(0.1 + 0.2, 0.3)
    Correct.
    >>> check_answer([1, 2], 3, hint="Add them up.")
    Not yet. Add them up.
    """
    if _is_blank(answer):
        print(NOT_ATTEMPTED)
        return
    try:
        right = _agrees(answer, expected, rtol, atol)
    except (TypeError, ValueError, OverflowError):  # not even the right kind of thing
        right = False
    print(CORRECT if right else f"{NOT_YET} {hint}".strip())


def check_function(
    function: Callable[..., Any],
    *cases: tuple[Any, ...],
    hint: str = "",
    rtol: float = 1e-6,
    atol: float = 0.0,
) -> None:
    """Print whether a student's function gets every case right.

    Parameters
    ----------
    function : callable
        It is given copies of the arguments, so it cannot spoil them.
    *cases : tuple
        The arguments of a call, followed by the result that is expected.
    hint, rtol, atol
        As in ``check_answer``.

    Examples
    --------
    >>> check_function(max, (1, 2, 2), (5, -3, 5))
    Correct.
    >>> check_function(print, (1, 2, 2))
    Not yet. Your function prints, but returns nothing. End it with `return` and the result.
    """
    with redirect_stdout(io.StringIO()) as printed:
        answers = [function(*deepcopy(case[:-1])) for case in cases]
    if printed.getvalue() and _is_blank(answers):
        print(NOT_YET, ONLY_PRINTS)
    else:
        check_answer(answers, [case[-1] for case in cases], hint, rtol, atol)


def _is_blank(answer: Any) -> bool:
    """An untouched function gives None, and a check may call it several times."""
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, tuple | list):
        return len(answer) > 0 and all(_is_blank(part) for part in answer)
    return answer is None


def _agrees(answer: Any, expected: Any, rtol: float, atol: float) -> bool:
    if isinstance(expected, dict):
        return set(answer) == set(expected) and all(
            _agrees(dict(answer)[key], expected[key], rtol, atol) for key in expected
        )
    if isinstance(expected, tuple | list):
        return np.iterable(answer) and all(
            _agrees(given, wanted, rtol, atol)
            for given, wanted in zip(answer, expected, strict=True)
        )
    if isinstance(expected, set):
        return set(answer) == expected
    if isinstance(expected, str):
        return isinstance(answer, str) and answer.strip().casefold() == expected.casefold()
    given, wanted = np.asarray(answer), np.asarray(expected)
    if given.shape != wanted.shape:  # broadcasting would accept one number for a whole array
        return False
    if wanted.dtype.kind not in "fiu":
        return bool(np.all(given == wanted))
    # No relative tolerance can match a zero, so rounding error is always allowed.
    rounding = 1e-12 * (np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1)
    return np.allclose(given, wanted, rtol=rtol, atol=atol + rounding, equal_nan=True)
