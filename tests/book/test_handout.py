"""A student's folder, through a term of changes by them and by their instructor."""

import json
import random
import shutil
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from sample_book import SampleBook

from tools.export.handout import hand_out, notebook_text


def publish(folder, editions):
    with zipfile.ZipFile(folder.parent / "fresh.zip", "w") as archive:
        for name, text in editions.items():
            archive.writestr(f"notebooks/{name}.ipynb", notebook_text([("code", text)]))
    return list(hand_out(folder.parent / "fresh.zip", folder))


def save(path, work=None):
    """As JupyterLab does, after a run."""
    notebook = nbformat.read(path, 4)
    notebook.metadata.language_info = {"name": "python", "version": "3.12.1"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 1, [nbformat.v4.new_output("stream", text="4")]
    notebook.cells[-1].source = work or notebook.cells[-1].source
    nbformat.write(notebook, path)


def contents(folder):
    return {path.stem: nbformat.read(path, 4).cells[-1].source for path in folder.glob("*.ipynb")}


@pytest.fixture
def folder(tmp_path):
    publish(tmp_path / "notebooks", {"01-a": "a", "02-b": "b", "03-c": "c"})
    return tmp_path / "notebooks"


def test_only_work_is_kept_and_a_new_edition_goes_beside_it(folder):
    save(folder / "01-a.ipynb")
    save(folder / "02-b.ipynb", "mine")
    ran = (folder / "01-a.ipynb").read_bytes()
    assert publish(folder, {"01-a": "a", "02-b": "b"}) == []
    assert contents(folder) == {"01-a": "a", "02-b": "mine"}
    assert (folder / "01-a.ipynb").read_bytes() == ran

    said = "Kept your 02-b.ipynb. The new edition is beside it, as 02-b.new.ipynb."
    assert publish(folder, {"01-a": "a2", "02-b": "b2"}) == [said]
    assert publish(folder, {"01-a": "a2", "02-b": "b2"}) == []
    assert contents(folder) == {"01-a": "a2", "02-b": "mine", "02-b.new": "b2"}

    (folder / "02-b.ipynb").rename(folder / "week 2.ipynb")
    publish(folder, {"01-a": "a2", "02-b": "b2"})
    assert contents(folder) == {"01-a": "a2", "week 2": "mine", "02-b": "b2"}


@pytest.mark.parametrize("seed", range(20))
def test_work_is_never_lost_and_every_edition_arrives(folder, seed):
    rng, work, pages = random.Random(seed), {}, {"a": "a", "b": "b", "c": "c"}
    for week in range(12):
        for path in sorted(folder.glob("*.ipynb")):
            if rng.random() < 0.2:
                save(path, f"my week {week}")
                work[path] = path.read_bytes()
            elif rng.random() < 0.3 and path not in work:
                rng.choice([save, Path.unlink])(path)
        changed = rng.choice("abcd")
        pages = {name: text for name, text in pages.items() if rng.random() < 0.9}
        pages[changed] = f"{changed} of week {week}"
        publish(folder, {f"{n:02}-{name}": pages[name] for n, name in enumerate(sorted(pages))})
        assert {path: path.read_bytes() for path in work} == work
        untouched = [text for text in contents(folder).values() if not text.startswith("my")]
        assert pages[changed] in untouched
        assert len(set(untouched)) == len(untouched) and set(untouched) <= set(pages.values())


def test_a_damaged_notebook_is_left_alone(folder):
    (folder / "01-a.ipynb").write_text("<<<<<<< half a file")
    publish(folder, {"01-a": "a2"})
    assert (folder / "01-a.ipynb").read_text() == "<<<<<<< half a file"


def test_the_command_brings_a_folder_of_version_1_through_and_then_keeps_it_current(tmp_path):
    book = SampleBook(tmp_path)
    folder = shutil.copytree(Path(__file__).parent / "notebooks_version_1", tmp_path / "notebooks")
    save(folder / "welcome.ipynb", "my notes")
    save(folder / "setup.ipynb")
    (folder / "own.ipynb").write_text(json.dumps(nbformat.v4.new_notebook()))
    work = {name: (folder / name).read_bytes() for name in ("welcome.ipynb", "own.ipynb")}
    assert "Kept your welcome.ipynb" in book.run("notebooks")
    assert {name: (folder / name).read_bytes() for name in work} == work
    numbered = {"00a-welcome", "01-growth", "02-syntax", "99a-references"}
    assert {path.stem for path in folder.glob("*.ipynb")} == {"welcome", "own", *numbered}

    (folder / "01-growth.ipynb").unlink()
    assert "Running" not in book.run("notebooks")
    assert (folder / "01-growth.ipynb").exists()
    with book.edited("chapters/growth.md", "The slope of", "Mark this: the slope of"):
        book.run("notebooks")
    assert "Mark this" in (folder / "01-growth.ipynb").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no make")
def test_an_old_python_is_refused_before_anything_is_made(tmp_path):
    book, old = SampleBook(tmp_path), tmp_path / "old.py"
    old.write_text("import sys\nsys.version_info = (3, 9, 0)\nexec(open(sys.argv[1]).read())")
    (tmp_path / "requirements.txt").write_text("")
    said = book.call("make", "lab", f"PYTHON={sys.executable} {old}", succeeds=False)
    assert "needs Python 3.11 to 3.14" in said and "PYTHON=python3" in said
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "left by an old Python").touch()
    book.call("make", ".venv/installed", f"PYTHON={sys.executable}")
    assert not (tmp_path / ".venv" / "left by an old Python").exists()
