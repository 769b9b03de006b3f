"""The examples in the API reference and the README run, and print what they show."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

import trendbook as tb

MODULES = [tb.__name__, *(found.name for found in pkgutil.walk_packages(tb.__path__, "trendbook."))]
EXAMPLES = [
    docstring
    for name in MODULES
    for docstring in doctest.DocTestFinder().find(
        importlib.import_module(name), extraglobs={"tb": tb, "np": np, "pd": pd}
    )
    if docstring.examples
]


@pytest.mark.parametrize("docstring", EXAMPLES, ids=lambda docstring: docstring.name)
def test_example(docstring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    with matplotlib.rc_context():
        matplotlib.use("agg")
        assert runner.run(docstring).failed == 0


def test_the_readmes_example_ends_in_the_answer_that_it_shows(capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    code, answer = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.S).groups()
    matplotlib.use("agg")
    exec(code, {})
    assert capsys.readouterr().out.endswith(answer)
