"""Turn Sphinx's HTML into the Markdown that JupyterLab, VS Code and Colab all render."""

from bs4 import Tag
from markdownify import MarkdownConverter


def to_markdown(article: Tag) -> str:
    converter = _Converter(
        heading_style="atx", bullets="-", wrap=True, wrap_width=None, code_language_callback=_lexer
    )
    return converter.convert_soup(article)


def _classes(element: Tag) -> list[str]:
    return element.get_attribute_list("class")


def _lexer(pre: Tag) -> str:
    return "python" if pre.find_parent(class_=["highlight-python", "highlight-default"]) else ""


def _tex(element: Tag) -> str:
    """On one line: in a quotation, the ">" of a second line would become part of the formula."""
    return " ".join(element.get_text().split())[2:-2].strip()


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        escaped = super().escape(text, parent_tags)  # type: ignore[misc]
        return escaped.replace("<", "&lt;").replace("$", r"\\$")

    def convert_span(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return f"${_tex(element)}$" if "math" in _classes(element) else text

    def convert_div(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        classes = _classes(element)
        if "math" in classes:
            number = element.select_one(".eqno")
            tag = rf" \tag{{{number.extract().get_text().strip('()')}}}" if number else ""
            return f"\n\n$${_tex(element)}{tag}$$\n\n"
        if "admonition" in classes and "exercise" not in classes:
            return self.convert_blockquote(element, text, parent_tags)  # type: ignore[attr-defined]
        return f"\n\n{text.strip()}\n\n"

    def convert_hN(self, level: int, element: Tag, text: str, parent_tags: set[str]) -> str:
        heading = super().convert_hN(level, element, text, parent_tags)  # type: ignore[misc]
        anchor = element.get("data-anchor")
        return f'\n\n<a id="{anchor}"></a>{heading}' if anchor else heading

    def convert_p(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        if {"admonition-title", "rubric"} & set(_classes(element)):
            text = f"**{text.strip()}**"
        return super().convert_p(element, text, parent_tags)  # type: ignore[misc]

    def convert_dt(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        is_signature = "sig" in _classes(element)
        term = f"`{element.get_text().strip()}`" if is_signature else text.replace("**", "")
        return f"\n\n**{term.strip()}**\n\n"

    def convert_dd(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n"
