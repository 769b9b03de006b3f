"""The parts of the tools that need no kernel."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from tools.handout import hand_out
from tools.probes import describe_figure

from tools import evals
from tools.pages import Cell, parse_page
from tools.project import BookError

START = "```{solution-start} ex\n```\n"
END = "```{solution-end}\n```\n"


def filled(text, capsys, **names):
    cell = Cell(text, line=1)
    exec(evals.printing_code(cell), names)
    evals.fill_in(cell, capsys.readouterr().out)
    return cell.source


@pytest.mark.parametrize(
    "template",
    [
        "It is VALUE, or VALUE.",
        "- a list\n  - of VALUE",
        "| a | b |\n|---|---|\n| VALUE | VALUE |",
        "````{note}\n```{tip}\n:class: dropdown\nVALUE\n```\n````",
        ":::{admonition} About VALUE\nVALUE\n:::",
        "Write ``{eval}`x` `` for VALUE.",
        "```markdown\n{eval}`x`\n```\nVALUE",
    ],
)
def test_roles_are_filled_in_prose_and_left_alone_in_quoted_code(template, capsys):
    text = template.replace("VALUE", '{eval}`f"{x:.2f}"`')
    assert filled(text, capsys, x=np.float64(0.5)) == template.replace("VALUE", "0.50")


def test_a_value_is_never_read_as_markdown(capsys):
    assert filled("{eval}`x`", capsys, x="a_b * $1") == r"a\_b \* \$1"
    assert filled("{eval}`x`. Then", capsys, x=np.int64(1958)) == r"1958\. Then"


def test_solutions_are_found_from_the_gates():
    text = f"before\n{START}inside\n```{{code-cell}}\nx = 1\n```\n{END}after\n"
    cells = parse_page("page", text).cells
    assert [(cell.source, cell.line) for cell in cells if cell.is_for_students] == [
        ("before", 1),
        ("after", 10),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "text", "page.md:1: solution-start has no solution-end"),
        (START + START + END, "page.md:1: solution-start has no solution-end"),
        ("text\n\n" + END, "page.md:3: solution-end has no solution-start"),
        ("::::{note}\n:::{admonition} A\n:class: answer\nB\n:::\n::::", "move the answer"),
        ("- a\n\n  ```{solution} ex\n  B\n  ```", "move the answer"),
        ("```{code-cell}\n:tags: [mistake]\nx = 1\n```", "belongs inside a solution"),
    ],
)
def test_a_solution_of_doubtful_extent_is_refused(text, message):
    with pytest.raises(BookError, match=message):
        parse_page("page", text)


def test_a_changed_notebook_is_never_overwritten(tmp_path):
    fresh, folder = tmp_path / "fresh", tmp_path / "notebooks"
    fresh.mkdir()
    for name in ["changed", "untouched"]:
        (fresh / f"{name}.ipynb").write_text("first edition")
    assert hand_out(fresh, folder) == []
    for name in ["changed", "own"]:
        (folder / f"{name}.ipynb").write_text("my work")
    for edition in ["second edition", "third edition"]:
        for name in ["changed", "untouched", "own"]:
            (fresh / f"{name}.ipynb").write_text(edition)
        assert hand_out(fresh, folder) == ["changed.ipynb", "own.ipynb"]
        contents = {path.stem: path.read_text() for path in folder.glob("*.ipynb")}
        assert contents == {"changed": "my work", "own": "my work", "untouched": edition}


@pytest.mark.parametrize("kind", ["plot", "scatter", "bar", "fill_between", "stem", "semilogy"])
def test_a_figure_summary_ignores_rounding_but_not_a_tenth_of_a_per_cent(kind):
    def summary(y):
        figure = Figure()
        getattr(figure.subplots(), kind)(np.arange(len(y)), y)
        return describe_figure(figure)

    y = np.array([1.0, 0.125, 3.0005, 2.5])  # round numbers, on the edges between digits
    assert summary(y * (1 + 1e-9)) == summary(y) == summary(y * (1 - 1e-9))
    assert summary(y * 1.001) != summary(y) != summary(y[::-1])
