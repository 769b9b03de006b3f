"""Say, in a line for each, which numbers differ between a reference and a fresh run."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from nbformat import NotebookNode

from tools.checks.execution import Step, text_of


def describe(reference: list[NotebookNode], steps: list[Step]) -> list[str]:
    old = [line for cell in reference for line in text_of(cell).splitlines()]
    new = [(line, step) for step in steps for line in text_of(step.node).splitlines()]
    matcher = SequenceMatcher(a=old, b=[line for line, _ in new], autojunk=False)
    report: list[str] = []
    for action, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if action != "equal":
            for was, now in zip_longest(old[old_start:old_stop], new[new_start:new_stop]):
                report += _lines(was, *now) if now else [f"gone: {was}"]
    return report


def _lines(was: str | None, now: str, step: Step) -> Iterator[str]:
    where = f"line {step.origin.line}, {'text' if step.kind == 'numbers' else 'output'}:"
    if was is None:
        yield f"{where} new: {now}"
        return
    words, mark, rest = now.partition("«")
    if mark and was.startswith(words + mark):
        old_value = was.removeprefix(words + mark).partition("»")[0]
        yield f"{where} {words}«{old_value} -> {rest}"
    else:
        yield f"{where} was {was}"
        yield f"{' ' * len(where)} now {now}"
