"""The commands behind the Makefile: `python -m tools COMMAND`."""

import argparse
import inspect
import os
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime
from tempfile import TemporaryDirectory

import nbformat

from tools import building
from tools.checks import execution, references
from tools.checks.lint import CELL_EXEMPTIONS, export_cells
from tools.export.handout import hand_out
from tools.project import NOTEBOOKS, PDF_NAME, ROOT, SITE, ZIP_NAME, BookError

SLOWEST_CELL_SECONDS = 5
WORKERS = ("-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")


def _python(*arguments: object) -> int:
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=ROOT).returncode


def _require(*arguments: object) -> None:
    if status := _python(*arguments):
        sys.exit(status)


def book() -> None:
    """Build the site into _build/html."""
    start = time.perf_counter()
    building.build_book()
    print(f"Built {SITE / 'index.html'} in {time.perf_counter() - start:.0f} s")


def pdf() -> None:
    """Build the site, with the whole book as a PDF among its downloads."""
    building.build_book(with_pdf=True)
    print(f"Built {SITE / PDF_NAME}")


def preview(chapter: str) -> None:
    """Run and build one page."""
    print(f"Built {building.build_preview(chapter)}")


def notebooks() -> None:
    """Bring the student notebooks in notebooks/ up to date, keeping any that hold work."""
    building.bring_up_to_date()
    print(
        *hand_out(SITE / ZIP_NAME, NOTEBOOKS), f"{NOTEBOOKS} is up to date.", sep="\n", flush=True
    )


def lab() -> None:
    """Bring the student notebooks up to date, and open the first in JupyterLab."""
    from jupyterlab.labapp import main

    try:
        notebooks()
    except BookError as error:
        if not any(NOTEBOOKS.glob("*.ipynb")):
            raise
        print(f"{error}\nThe book did not build, so your notebooks are as they were.", flush=True)
    first = min(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    # In this process, so that Ctrl-C reaches nothing but JupyterLab's own question.
    main([f"--ServerApp.root_dir={NOTEBOOKS}", f"--LabApp.default_url=/lab/tree/{first}"])


def check_outputs(chapter: str | None = None) -> None:
    """Run nbval on the references, and report what moved if it fails."""
    pages = references.checked_pages(chapter)
    references.require_current(pages)
    nbval = ["--nbval", "--nbval-current-env", "-q", "--tb=no", "-rN"]
    if _python("pytest", *nbval, *WORKERS * (len(pages) > 1), *map(references.path_of, pages)):
        print("\nnbval found differences. Running the pages again to list them.", flush=True)
        references.compare(pages, write=False)
        raise BookError("\nIf these changes are right, run `make update-outputs`.")


def update_outputs(chapter: str | None = None) -> None:
    """Rewrite the references, and report what moved."""
    references.update(chapter)


def test() -> None:
    """Run the unit tests, the docstrings' examples and check-outputs."""
    _require("pytest", "-q", *WORKERS)
    check_outputs()


def test_site() -> None:
    """Test the site in _build/html, and the notebooks in JupyterLab, in a real browser."""
    _require("pytest", "-q", *WORKERS, "tests/site")


def test_install() -> None:
    """Install from a wheel, on the oldest dependencies allowed, and from a git URL."""
    _require("pytest", "-q", "tests/install")


def lint() -> None:
    """Run ruff on the code and the chapters' cells, and mypy on src and tools."""
    _require("ruff", "check", ".")
    _require("ruff", "format", "--check", ".")
    _require("ruff", "check", "--ignore", CELL_EXEMPTIONS, *export_cells().iterdir())
    _require("mypy", "src", "tools")


def timings(chapter: str | None = None) -> None:
    """List the slowest cells of the student notebooks, and fail if one takes over 5 s."""
    building.bring_up_to_date()
    timed = []
    for path in (SITE / "notebooks").glob(f"{chapter or '*'}.ipynb"):
        with TemporaryDirectory() as folder:
            execution.execute(notebook := nbformat.read(path, as_version=4), folder)
        for cell in notebook.cells:
            if times := cell.metadata.get("execution"):
                start, end = (times[f"iopub.status.{state}"] for state in ("busy", "idle"))
                taken = datetime.fromisoformat(end) - datetime.fromisoformat(start)
                timed.append((taken.total_seconds(), f"{path.stem}: {cell.source.splitlines()[0]}"))
    for seconds, where in sorted(timed, reverse=True)[:10]:
        print(f"{seconds:5.1f} s  {where}")
    if any(seconds > SLOWEST_CELL_SECONDS for seconds, _ in timed):
        raise BookError(f"A student cell takes over {SLOWEST_CELL_SECONDS} s.")


COMMANDS: list[Callable[..., None]] = [
    *(book, pdf, preview, notebooks, lab),
    *(test, check_outputs, update_outputs, test_site, test_install, lint, timings),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        subparser = subparsers.add_parser(command.__name__.replace("_", "-"), help=command.__doc__)
        subparser.set_defaults(command=command)
        if chapter := inspect.signature(command).parameters.get("chapter"):
            optional = "?" if chapter.default is None else None
            subparser.add_argument("chapter", nargs=optional, help="a page's name, without .md")
    arguments = vars(parser.parse_args())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # pages run side by side, one to a core
    try:
        arguments.pop("command")(**arguments)
    except BookError as error:
        sys.stdout.flush()
        sys.exit(str(error))
