"""A small book in a temporary folder, driven through the same commands as the real one."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pypdf import PdfReader

from tools.project import ROOT

# The sample's solutions hold these words, and nothing else in the book does.
SECRETS = [f"secret{kind}" for kind in ("prose", "code", "output", "caption", "alt", "answer")]


class SampleBook:
    def __init__(self, root: Path):
        self.root = root
        self.site = root / "_build" / "html"
        shutil.copytree(Path(__file__).parent / "sample", root, dirs_exist_ok=True)
        for folder in ["tools", "_static", "src"]:
            shutil.copytree(ROOT / folder, root / folder)
        # A copy of the package comes first on the path, so a test may tamper with it.
        shutil.copytree(ROOT / "data", root / "src" / "trendbook" / "data")
        for file in ["references.bib", "pyproject.toml", "README.md", "LICENSE", "Makefile"]:
            shutil.copy(ROOT / file, root)
        shutil.copytree(ROOT / "data", root / "data")
        (root / "tests" / "references").mkdir(parents=True)
        shutil.copy(ROOT / "tests" / "references" / "probes.py", root / "tests" / "references")
        config = (ROOT / "_config.yml").read_text(encoding="utf-8")
        for setting, default in [("solutions", "true"), ("url", '""'), ("baseurl", '""')]:
            config = re.sub(rf"(?m)^  {setting}: .*", f"  {setting}: {default}", config)
        (root / "_config.yml").write_text(config, encoding="utf-8")
        manual = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
        chapter = re.search(r"`````markdown\n(.*?)`````", manual, re.DOTALL)[1]
        (root / "chapters" / "growth.md").write_text(chapter, encoding="utf-8")

    def run(self, *command: str, succeeds: bool = True) -> str:
        return self.call(sys.executable, "-m", "tools", *command, succeeds=succeeds)

    def jupyter_book(self, succeeds: bool = True) -> str:
        program = Path(sysconfig.get_path("scripts")) / "jupyter-book"
        return self.call(program, "build", ".", succeeds=succeeds)

    def call(self, *command, succeeds: bool = True) -> str:
        result = subprocess.run(
            command,
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": str(self.root / "src"), "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        output = (result.stdout + result.stderr).replace("chapters\\", "chapters/")
        assert (result.returncode == 0) == succeeds, output
        return output

    @contextmanager
    def edited(self, file: str, old: str, new: str) -> Iterator[None]:
        path = self.root / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")
        try:
            yield
        finally:
            path.write_text(text, encoding="utf-8")

    def words_published(self, words: list[str]) -> set[str]:
        """Which of the words are in any file of the site, compressed ones included."""
        published = "".join(map(_text_of, filter(Path.is_file, self.site.rglob("*")))).lower()
        return {word for word in words if word in published}


def _text_of(path: Path) -> str:
    if path.suffix in (".zip", ".whl"):
        with zipfile.ZipFile(path) as archive:
            return "".join(
                archive.read(name).decode(errors="ignore") for name in archive.namelist()
            )
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in PdfReader(path).pages)
    return path.read_text(encoding="utf-8", errors="ignore")
