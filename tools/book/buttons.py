"""The buttons above a page: downloads, and links that need a repository."""

from typing import Any
from urllib.parse import urlsplit

from sphinx.application import Sphinx

from tools.export.notebooks import file_names
from tools.export.wheel import wheel_name
from tools.pages import read_page
from tools.project import PDF_NAME, ROOT, ZIP_NAME, page_names


def _menu(tooltip: str, icon: str, label: str, links: dict[str, str]) -> dict[str, Any]:
    look = {"icon": f"fas fa-{icon}", "label": label}
    items = [
        {"type": "link", "text": text, "tooltip": text, "url": url} | look
        for text, url in links.items()
    ]
    return {"type": "group", "tooltip": tooltip, "buttons": items} | look


def add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    course, name = app.config.course, page.removeprefix("chapters/")
    numbered = file_names(page_names(ROOT / app.config.external_toc_path), course).get(name)
    has_notebook = numbered and read_page(name).has_code
    files = {
        "This notebook": has_notebook and f"notebooks/{name}.ipynb",
        "All notebooks": ZIP_NAME,
        "Book as PDF": course["pdf"] and PDF_NAME,
        "The package": not course["solutions"] and wheel_name(),
    }
    links = {text: context["pathto"](path, 1) for text, path in files.items() if path}
    context["header_buttons"].append(_menu("Download", "download", "download-buttons", links))

    if url := app.config.repository["url"]:
        links, branch = {"Repository": url}, app.config.repository["branch"]
        if has_notebook:
            owned = urlsplit(url).path.strip("/").removesuffix(".git")
            binder = f"https://mybinder.org/v2/gh/{owned}/{branch}"
            links["Binder"] = f"{binder}?urlpath=lab/tree/notebooks/{numbered}"
            # Colab opens only files in a repository, so the workflow commits them to gh-pages.
            colab = f"https://colab.research.google.com/github/{owned}/blob/gh-pages"
            links["Colab"] = f"{colab}/notebooks/{name}.ipynb"
        context["header_buttons"].append(_menu("Open elsewhere", "rocket", "launch-buttons", links))
