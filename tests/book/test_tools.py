"""The parts of the tools that need no kernel."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from probes import describe_figure

from tools.checks.plan import printing_code
from tools.pages import Cell, parse_page, require_distinct_labels
from tools.project import BookError

START = "```{solution-start} ex\n```\n"
END = "```{solution-end}\n```\n"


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
def test_roles_are_found_in_prose_and_left_alone_in_quoted_code(template, capsys):
    cell = Cell(template.replace("VALUE", '{eval}`f"{x:.2f}"`'), line=1)
    exec("\n".join(printing_code(cell)), {"x": np.float64(0.5)})
    assert re.findall("«(.*?)»", capsys.readouterr().out) == ["0.50"] * template.count("VALUE")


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


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("(a)=\n# A", "text\n\n(A)=\n## B", r"two.md:3: the label A is also at chapters/one.md:1"),
        ("```{exercise-start}\n:label: a\n```", "\n(a)=\n# B", r"two.md:2: .* chapters/one.md:2"),
        ("$$\nx\n$$ (a)", ":::{note}\n$$ y $$ (a)\n:::", r"two.md:2: the equation .*one.md:3"),
        ("(a)=\n# A", "```{code-cell}\n---\nmystnb: {figure: {name: a}}\n---\n1\n```", "two.md:1"),
    ],
)
def test_a_duplicate_label_is_named_with_both_its_places(first, second, message):
    with pytest.raises(BookError, match=message):
        require_distinct_labels([parse_page("one", first), parse_page("two", second)])
    quoted = parse_page("two", f"`````markdown\n{second}\n`````")
    require_distinct_labels([parse_page("one", first), quoted])


@pytest.mark.parametrize("kind", ["plot", "scatter", "bar", "fill_between", "stem", "semilogy"])
def test_a_figure_summary_ignores_rounding_but_not_a_tenth_of_a_per_cent(kind):
    def summary(y):
        figure = Figure()
        getattr(figure.subplots(), kind)(np.arange(len(y)), y)
        return describe_figure(figure)

    y = np.array([1.0, 0.125, 3.0005, 2.5])  # round numbers, on the edges between digits
    assert summary(y * (1 + 1e-9)) == summary(y) == summary(y * (1 - 1e-9))
    assert summary(y * 1.001) != summary(y) != summary(y[::-1])
