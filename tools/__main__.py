"""The commands behind the Makefile: `python -m tools COMMAND`."""

import argparse
import inspect
import os
import shutil
import sys
from collections.abc import Callable
from subprocess import CalledProcessError

from tools.building import book, bring_up_to_date, pdf, preview
from tools.checks.lint import lint
from tools.checks.references import check_outputs, update_outputs
from tools.export.handout import hand_out
from tools.project import BUILD, NOTEBOOKS, SITE, WORKERS, ZIP_NAME, BookError, python


def notebooks() -> None:
    """Bring the student notebooks in notebooks/ up to date, keeping any that hold work."""
    bring_up_to_date()
    print(*hand_out(SITE / ZIP_NAME, NOTEBOOKS), f"{NOTEBOOKS} is up to date.", sep="\n")


def lab() -> None:
    """Bring the student notebooks up to date, and open the first in JupyterLab."""
    from jupyterlab.labapp import main

    try:
        notebooks()
    except BookError as error:
        if not any(NOTEBOOKS.glob("*.ipynb")):
            raise
        print(f"{error}\nThe book did not build, so your notebooks are as they were.")
    first = min(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    # In this process, so that Ctrl-C reaches nothing but JupyterLab's own question.
    main([f"--ServerApp.root_dir={NOTEBOOKS}", f"--LabApp.default_url=/lab/tree/{first}"])


def test() -> None:
    """Run the unit tests, the docstrings' examples and check-outputs."""
    python("pytest", "-q", *WORKERS)
    check_outputs()


def test_site() -> None:
    """Test the site in _build/html, and the notebooks in JupyterLab, in a real browser."""
    python("pytest", "-q", *WORKERS, "tests/site")


def test_install() -> None:
    """Install from a wheel, on the oldest dependencies allowed, and from a git URL."""
    python("pytest", "-q", "tests/install")


def timings(chapter: str | None = None) -> None:
    """List the slowest cells of the student notebooks, and fail if one takes over 5 s."""
    bring_up_to_date()
    shutil.rmtree(folder := BUILD / "timings", ignore_errors=True)
    shutil.copytree(SITE / "notebooks", folder)  # since a notebook may write beside itself
    nbval = ["--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=5", "--durations=10"]
    python("pytest", "-q", *nbval, folder / f"{chapter}.ipynb" if chapter else folder)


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
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        arguments.pop("command")(**arguments)
    except (BookError, CalledProcessError) as error:
        sys.exit(getattr(error, "returncode", str(error)))
