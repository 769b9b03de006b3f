"""The Sphinx extension for what is ours. myst-nb runs the pages."""

import os
import shutil
from importlib import import_module
from pathlib import Path

import click
from sphinx.application import Sphinx
from sphinx.config import Config

from tools.book import buttons, cells, search
from tools.export.notebooks import write_notebooks
from tools.export.wheel import write_wheel
from tools.pages import read_page, require_distinct_labels
from tools.project import CORES, ROOT, STAMP_NAME, page_names, read_config, stamp

# The extension depends on these, so they are not left to `_config.yml`.
SETTINGS = {
    "nb_custom_formats": {".md": ["nbformat.reads", {"as_version": 4}]},  # see cells.py
    "nb_execution_mode": "inline",
    "nb_execution_allow_errors": True,  # cells.py reports them, with their line
    "nb_execution_in_temp": True,
    "nb_execution_timeout": 600,
    "nb_eval_name_regex": ".",
    "html_copy_source": False,  # the sources hold the solutions
    "togglebutton_open_on_print": False,
}
# These do nothing while pages are read. They do not say so, which would keep pages to one core.
SAFE_BUT_SILENT = {"sphinx-mathjax-offline", "sphinx_multitoc_numbering"}


def configure(app: Sphinx, config: Config) -> None:
    for name, value in SETTINGS.items():
        config[name] = value
    config.exclude_patterns += [".*", "_build", "notebooks"]
    # Jupyter Book passes on only the settings that it knows, so read its file again.
    context = click.get_current_context(silent=True)
    settings = read_config(Path(context and context.params.get("config") or ROOT / "_config.yml"))
    config.course = settings["course"] | {"pdf": bool(os.environ.get("BOOK_PDF"))}
    # The repository holds the solutions, so a site without them must not lead there.
    config.repository = settings["repository"] | ({} if config.course["solutions"] else {"url": ""})


def start(app: Sphinx) -> None:
    """Every page is written afresh, so no file outlives its page or its solution."""
    shutil.rmtree(app.outdir)
    app.outdir.mkdir()
    # Or a cell might show a progress bar, or announce that it is listing the fonts.
    os.environ["TQDM_DISABLE"] = "1"
    import_module("matplotlib.font_manager")
    require_distinct_labels(map(read_page, page_names(ROOT / app.config.external_toc_path)))
    for name in app.extensions.keys() & SAFE_BUT_SILENT:
        app.extensions[name].parallel_read_safe = True
    if all(extension.parallel_read_safe for extension in app.extensions.values()):
        app.parallel = CORES


def finish(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    config, html = app.config, Path(app.outdir)
    names = page_names(ROOT / config.external_toc_path)
    search.write_index(names, html)
    write_notebooks(names, html, config)
    if not config.course["solutions"]:
        write_wheel(html)
    if config.course["pdf"]:
        from tools.export.pdf import write_pdf  # which needs a browser

        write_pdf(names, html, config.html_title)
    (html / ".nojekyll").touch()  # or GitHub Pages drops the folders that begin with "_"
    (html / STAMP_NAME).write_text(stamp())


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("course", {}, "env")
    app.add_config_value("repository", {}, "html")
    app.add_role("eval", cells.Eval(), override=True)
    app.add_directive("after-cell", cells.AfterCell)
    app.connect("config-inited", configure, priority=1)
    app.connect("builder-inited", start, priority=1)
    app.connect("source-read", cells.to_notebook)
    app.connect("doctree-resolved", search.name_passages)
    app.connect("html-page-context", buttons.add_buttons, priority=900)  # after the theme's own
    app.connect("build-finished", finish, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
