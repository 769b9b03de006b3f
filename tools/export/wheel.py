"""The package as a file to install, for a course that keeps its repository private."""

import subprocess
import sys
import tomllib
from pathlib import Path

from tools.project import ROOT


def wheel_name() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return f"{project['name']}-{project['version']}-py3-none-any.whl"


def write_wheel(html: Path) -> None:
    # By way of a source archive, which is unpacked elsewhere and so can pick up nothing stale.
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", str(html), str(ROOT)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=html)
    for archive in html.glob("*.tar.gz"):
        archive.unlink()
