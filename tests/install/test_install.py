"""Install the committed package as a student would, far from this checkout. Needs the network."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.project import CORES, ROOT, SITE, page_names

BUILD_TOOLS = {"jupyter-book", "sphinx", "jupytext", "nbval", "playwright", "pytest", "jupyterlab"}


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def oldest_allowed():
    """Colab keeps old versions, and an install must not need to replace them."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def from_wheel(folder):
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=folder)
    return [*(folder / "dist").glob("*.whl"), *oldest_allowed()]


def from_git(folder):
    return [f"git+{ROOT.as_uri()}"]


@pytest.mark.parametrize(
    ("source", "names"),
    [(from_wheel, page_names()), (from_git, page_names(numbered_only=True)[:1])],
    ids=["wheel, on the oldest dependencies", "git, on the newest"],
)
def test_untouched_notebooks_run_on_the_package_alone(source, names, tmp_path):
    assert (SITE / "notebooks").is_dir(), "run `make book` first"
    folder = shutil.copytree(SITE / "notebooks", tmp_path / "my notebooks")
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [programs / "python", "-m", "pip"]

    run(*pip, "install", *source(tmp_path), cwd=tmp_path)
    listed = run(*pip, "list", "--format=freeze", cwd=tmp_path).lower().split()
    assert {line.partition("==")[0].replace("_", "-") for line in listed} & BUILD_TOOLS == set()
    where = "import trendbook.data as data; print(data.__file__)"
    assert "site-packages" in run(programs / "python", "-c", where, cwd=folder)

    run(*pip, "install", "nbclient", "ipykernel", cwd=tmp_path)
    notebooks = [path for path in folder.iterdir() if path.stem in names]
    assert notebooks
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda path: run(programs / "jupyter-execute", path, cwd=folder), notebooks))

    if source is from_wheel:
        run(*pip, "install", "pytest", "pytest-xdist", "hypothesis", "mpmath", cwd=tmp_path)
        run(programs / "pytest", "-q", "-n", "auto", "tests/package", cwd=tmp_path / "clone")
