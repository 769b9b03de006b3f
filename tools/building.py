"""Run `jupyter-book build` in the ways that the commands need."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tools import project
from tools.pages import read_page
from tools.project import BUILD, CHAPTERS, PDF_NAME, ROOT, SITE, STAMP_NAME, BookError


def book(*, with_pdf: bool = False) -> None:
    """Build the site into _build/html, from an empty folder and with warnings as errors."""
    for folder in (".doctrees", "jupyter_execute"):
        shutil.rmtree(BUILD / folder, ignore_errors=True)
    _jupyter_book(SITE, "-W", "-n", "--keep-going", with_pdf=with_pdf)
    print(f"Built {SITE / (PDF_NAME if with_pdf else 'index.html')}")


def pdf() -> None:
    """Build the site, with the whole book as a PDF among its downloads."""
    book(with_pdf=True)


def bring_up_to_date() -> None:
    """Run only the pages that have changed, if any have."""
    if not (SITE / STAMP_NAME).exists() or (SITE / STAMP_NAME).read_text() != project.stamp():
        print("Running the book's new or changed pages. This may take a few minutes.")
        _jupyter_book(SITE)


def preview(chapter: str) -> None:
    """Build one page, and the bibliography. Links to other pages are left unresolved."""
    read_page(chapter)
    folder, config = BUILD / "preview" / chapter, project.read_config()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    config["sphinx"]["config"]["suppress_warnings"] += ["myst.xref_missing", "ref"]
    toc: dict[str, object] = {"format": "jb-book", "root": f"chapters/{chapter}"}
    for path in CHAPTERS.glob("*.md"):
        if path.stem != chapter and "\n```{bibliography}" in path.read_text(encoding="utf-8"):
            toc["parts"] = [{"chapters": [{"file": f"chapters/{path.stem}"}]}]
    options: list[object] = ["-W", "--keep-going", "--path-output", folder]
    for option, settings in [("config", config), ("toc", toc)]:
        (folder / f"{option}.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
        options += [f"--{option}", folder / f"{option}.yml"]
    _jupyter_book(folder / "_build" / "html", *options)
    shutil.copytree(folder / "_build" / "html", folder, dirs_exist_ok=True)
    print(f"Built {folder / 'chapters' / chapter}.html")


def _jupyter_book(site: Path, *options: object, with_pdf: bool = False) -> None:
    # Sphinx keeps nearly all that it allocates, so looking for garbage only costs time.
    program = "import gc; gc.disable(); from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", ".", "-q", *map(str, options)]
    environment = os.environ | {"PYTHONUTF8": "1", "BOOK_PDF": "1" * with_pdf}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    if run.returncode:
        shutil.rmtree(site, ignore_errors=True)
        # Jupyter Book ends with a traceback of its own, which says only that the build failed.
        report = run.stderr.partition("Traceback (most recent call last):")[0] or run.stderr
        report = re.sub(r"\[IPKernelApp\].*\n|\x1b\[[\d;]*m", "", report)
        raise BookError(report.replace(f"{ROOT}{os.sep}", "").strip())
