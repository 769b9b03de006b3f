"""What each reference runs first, to make its outputs comparable from one machine to the next."""

import atexit
import hashlib
import logging
import math
import os
import shutil
import tempfile
from importlib import import_module, resources
from typing import Any

import numpy as np
from IPython import get_ipython


def start() -> None:
    """Work in an empty folder, as a student may, and silence what depends on the machine."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.chdir(folder)
    os.environ["TQDM_DISABLE"] = "1"
    logging.disable(logging.WARNING)  # a first import announces that it is listing the fonts
    import_module("matplotlib.figure").Figure.__repr__ = describe_figure
    logging.disable(logging.NOTSET)
    get_ipython().display_formatter.active_types = ["text/plain"]


def try_mistake(mistake: str, check: str) -> None:
    """Print the check's verdict on the solution, and then on a mistake, which is undone again."""
    shell = get_ipython()
    names = dict(shell.user_ns)
    for source in (check, "print('With the mistake:')", mistake, check):
        shell.ex(shell.transform_cell(source))
    shell.user_ns.clear()
    shell.user_ns.update(names)


def print_checksums() -> None:
    """Rounded results can miss a small edit to the data."""
    for file in sorted(resources.files("trendbook.data").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".csv"):
            digest = hashlib.sha256(file.read_text(encoding="utf-8").encode()).hexdigest()
            print(f"data/{file.name} has checksum «{digest[:16]}»")


def describe_figure(figure: Any) -> str:
    """A line for each thing drawn. Pixels depend on fonts and libraries; these numbers do not."""
    lines = ["Figure"]
    for number, axes in enumerate(figure.axes, start=1):
        drawn = _drawn_points(axes)
        if not drawn:
            continue
        everything = np.concatenate([points for _, points in drawn])
        x_scale, y_scale = np.abs(everything).max(axis=0)
        for label, points in drawn:
            # Rising weights make the summary depend on the order of the points.
            weights = np.sqrt(np.arange(1, len(points) + 1))
            x, y = np.average(points, axis=0, weights=weights)
            low, high = (_rounded(end(points[:, 1]), y_scale) for end in (np.min, np.max))
            lines.append(
                f"panel {number}, {label}: «{len(points)} points, y from {low} to {high}, "
                f"centre ({_rounded(x, x_scale)}, {_rounded(y, y_scale)})»"
            )
    return "\n".join(lines)


def _drawn_points(axes: Any) -> list[tuple[str, np.ndarray]]:
    groups: dict[str, list[Any]] = {}

    def add(artist: Any, kind: str, points: Any) -> None:
        label = str(artist.get_label() or "_")
        groups.setdefault(kind if label.startswith("_") else label, []).append(points)

    for line in axes.lines:
        add(line, "lines", line.get_xydata())
    for collection in axes.collections:
        if collection.get_offset_transform() is axes.transData:
            add(collection, "markers", collection.get_offsets())
        else:
            for path in collection.get_paths():
                add(collection, "shapes", path.vertices)
    for patch in axes.patches:
        add(patch, "patches", patch.get_patch_transform().transform(patch.get_path().vertices))
    for image in axes.images:
        values = np.ravel(image.get_array())
        add(image, "image", np.column_stack([np.arange(values.size), values]))

    drawn = []
    for label, parts in groups.items():
        points = np.ma.concatenate(parts).astype(float).filled(np.nan)
        with np.errstate(all="ignore"):
            for column, scale in enumerate([axes.get_xscale(), axes.get_yscale()]):
                if scale == "log":
                    points[:, column] = np.log10(points[:, column])
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            drawn.append((label, points))
    return drawn


def _rounded(value: float, scale: float) -> str:
    """Round to four digits of the panel's scale, so that solver noise near zero reads as zero."""
    # Round numbers are common in data. The nudge keeps them off the boundaries between digits.
    nudge = 0.0137
    decimals = 3 - math.floor(math.log10(scale or 1) + nudge)
    return f"{round(value + nudge * 10.0**-decimals, decimals):z.12g}"
