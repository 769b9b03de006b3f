"""The `{eval}` roles: code that prints each beside its words."""

import re

from tools.pages import Cell, walk

# Every code span is matched, so that an example of the role inside one is passed over.
_CODE_SPAN = re.compile(r"(\{eval\})?(?<!`)(`+)(?!`)(.+?)(?<!`)\2(?!`)", re.DOTALL)
_WORDS_BEFORE, _WORDS_AFTER = 9, 5


def printing_code(cell: Cell) -> str:
    """One `print` for each role in a cell's prose, caption or alt text."""
    statements = []
    for text in _texts(cell):
        for role in _roles(text):
            before = _words(text[: role.start()].split("\n\n")[-1])[-_WORDS_BEFORE:]
            after = _words(text[role.end() :].split("\n\n")[0])[:_WORDS_AFTER]
            opening, closing = " ".join([*before, "«"]), " ".join(["»", *after])
            expression = role[3].replace("\n", " ").strip()
            statements.append(f"print({opening!r}, ({expression}), {closing!r}, sep='')")
    return "\n".join(statements)


def _texts(cell: Cell) -> list[str]:
    mystnb = cell.metadata.get("mystnb", {})
    of_figure = [
        mystnb.get("figure", {}).get("caption", ""),
        mystnb.get("image", {}).get("alt", ""),
    ]
    return of_figure if cell.is_code else [cell.source]


def _roles(text: str) -> list[re.Match[str]]:
    starts = [0, *(newline.end() for newline in re.finditer("\n", text)), len(text)]
    # A set, because each cell of a table's row reports the whole row.
    prose = {
        (lines.start, lines.stop if token.type == "inline" else lines.start + 1)
        for token, lines in walk(text)
        if token.type in ("inline", "colon_fence")
    }
    return [
        span
        for first, last in sorted(prose)
        for span in _CODE_SPAN.finditer(text, starts[first], starts[last])
        if span[1]
    ]


def _words(text: str) -> list[str]:
    text = re.sub(r"^\s*(```|:).*", "", text, flags=re.MULTILINE)
    text = _CODE_SPAN.sub(lambda span: "…" if span[1] else span[3], text)
    return re.sub("[«»]", "", text).split()
