"""Figures, as PDF for papers and as SVG that follows a page's colours. Matplotlib loads only when one is drawn."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing = Callable[["Axes"], None]

# Each colour with the variable that stands for it in a page's style sheet.
INK, MUTED, LINE, ACCENT, ALARM, GREEN, OCHRE = _PALETTE = {
    "#1f2528": "ink", "#566066": "muted", "#d9d8d0": "line", "#17607f": "accent", "#a32a20": "alarm",
    "#1d6b45": "high", "#855a08": "partial",
}  # fmt: skip
SERIES = [ACCENT, OCHRE, GREEN, ALARM, MUTED]
WIDTH, ROW = 6.0, 0.26  # Inches.
_STYLE = {
    "font.size": 9, "text.color": INK, "text.parse_math": False, "axes.labelcolor": MUTED, "axes.edgecolor": MUTED,
    "xtick.color": MUTED, "ytick.color": MUTED, "ytick.labelcolor": INK, "grid.color": LINE, "axes.axisbelow": True,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
    "svg.fonttype": "none", "pdf.fonttype": 42,
}  # fmt: skip
_drawing = threading.Lock()  # Matplotlib's settings are global, and a server has threads.


def _saved(drawing: Drawing, form: str, name: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    out = io.BytesIO()
    with _drawing, rc_context(_STYLE | {"svg.hashsalt": name}), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # A script that the built-in font lacks.
        figure = Figure()
        drawing(figure.add_axes((0, 0, 1, 1)))
        undated = {"CreationDate" if form == "pdf" else "Date": None}
        figure.savefig(out, format=form, bbox_inches="tight", transparent=True, metadata=undated)
    return out.getvalue()


def pdf(drawing: Drawing) -> bytes:
    return _saved(drawing, "pdf", "")


def svg(drawing: Drawing, name: str, label: str) -> str:
    """To stand inside a page. Styles become attributes, since a strict content security policy forbids inline ones."""
    root = ElementTree.fromstring(_saved(drawing, "svg", name))
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith(("metadata", "style"))]
        attributes = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        attributes |= dict(re.findall(r"([\w-]+): ([^;]+)", attributes.pop("style", "")))
        for key in ["font-family", "target", *["id"] * (element.tag == "g")]:
            attributes.pop(key, None)
        if element.tag == "a":
            attributes |= {"tabindex": "-1"}  # The table beside a figure has the same links.
        element.attrib = {
            key: f"var(--{_PALETTE[value]})" if value in _PALETTE else value for key, value in attributes.items()
        }
    for link in root.iter("a"):
        link.set("aria-hidden", "true")
    width = float(root.attrib.pop("width").removesuffix("pt"))
    del root.attrib["height"]
    root.attrib |= {"width": f"{1.45 * width:.0f}", "class": "figure", "role": "group", "aria-label": label}
    return ElementTree.tostring(root, "unicode")


def _short(names: Sequence[object]) -> list[str]:
    texts = ["".join(filter(str.isprintable, str(name))) for name in names]
    return [text if len(text) <= 40 else f"{text[:24]}…{text[-15:]}" for text in texts]


def _size(axes: Axes, width: float, height: float) -> None:
    axes.figure.set_size_inches(width, height)  # type: ignore[union-attr]


def _rows(axes: Axes, names: Sequence[object], label: str) -> np.ndarray:
    _size(axes, WIDTH - 1.5, ROW * len(names) + 0.2)
    axes.set_yticks(range(len(names)), _short(names))
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=label)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return np.arange(len(names))


def ranges(table: pd.DataFrame, label: str) -> Drawing:
    """A row per entry of the index: `value` as a point, from `low` to `high`, and thinly from `least` to `most`."""

    def draw(axes: Axes) -> None:
        rows = _rows(axes, list(table.index), label)
        if "least" in table:
            axes.hlines(rows, table["least"], table["most"], MUTED, linewidth=0.6)
        axes.hlines(rows, table["low"], table["high"], ACCENT, linewidth=2)
        axes.plot(table["value"], rows, "o", color=ACCENT)

    return draw


def shares(counts: pd.DataFrame, label: str) -> Drawing:
    """A bar per row, divided among the columns. They differ by more than colour, since papers are printed in grey."""
    if counts.shape[1] > len(SERIES):
        rest = counts.iloc[:, len(SERIES) - 1 :].sum(axis=1).rename("Others")
        counts = pd.concat([counts.iloc[:, : len(SERIES) - 1], rest], axis=1)

    def draw(axes: Axes) -> None:
        rows = _rows(axes, list(counts.index), label)
        percent = 100 * counts.to_numpy(float) / counts.to_numpy(float).sum(1, keepdims=True).clip(1)
        bars = [
            axes.barh(rows, own, 0.7, left=end - own, color=colour, alpha=alpha)
            for own, end, colour, alpha in zip(
                percent.T, percent.cumsum(1).T, SERIES, [1, 0.35, 0.75, 0.2, 0.55], strict=False
            )
        ]
        axes.set_xlim(0, 100)
        axes.legend(
            bars, _short(list(counts.columns)), loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0
        )

    return draw


def heat_map(values: pd.DataFrame, label: str) -> Drawing:
    """Values from -1 to 1, each written in its cell. NaN leaves a cell empty."""

    def draw(axes: Axes) -> None:
        from matplotlib.patches import Rectangle

        height, width = values.shape
        _size(axes, 0.46 * width, 0.3 * height)
        for (row, column), value in np.ndenumerate(values.to_numpy(float)):
            if not np.isnan(value):
                shade = {"facecolor": ACCENT if value >= 0 else ALARM, "alpha": 0.04 + 0.46 * min(abs(value), 1)}
                axes.add_artist(Rectangle((column - 0.48, row - 0.47), 0.96, 0.94, **shade)).set_in_layout(False)
                axes.text(column, row, f"{value:.2f}", ha="center", va="center", size=8, in_layout=False)
        axes.set_yticks(range(height), _short(list(values.index)))
        axes.set_xticks(range(width), _short(list(values.columns)), rotation=40, ha="right", rotation_mode="anchor")
        axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
        axes.set_title(label, loc="left", size=9, color=MUTED)
        axes.tick_params(length=0, labelcolor=INK)
        axes.spines[:].set_visible(False)

    return draw


def differences(values: pd.Series[float], label: str, links: Sequence[str] = ()) -> Drawing:
    """A bar per topic, in the order given, each with its link."""

    def draw(axes: Axes) -> None:
        _size(axes, min(WIDTH + 1, 1.5 + 0.3 * len(values)), 2.2)
        colours = [ACCENT if value > 0 else ALARM for value in values]
        bars = axes.bar(range(len(values)), values, color=colours)
        for bar, link in zip(bars, links, strict=False):
            bar.set_url(link)
        named = _short(list(values.index)) if len(values) <= 70 else []
        axes.set_xticks(range(len(named)), named, rotation=90, size=6.5 if len(named) > 30 else 8)
        axes.set(xlim=(-1, len(values)), xlabel="Topic", ylabel=label)
        axes.axhline(0, color=MUTED, linewidth=0.8)
        axes.grid(axis="y")

    return draw


def scatter(points: pd.DataFrame, across: str, up: str) -> Drawing:
    """The first column against the second."""

    def draw(axes: Axes) -> None:
        _size(axes, WIDTH - 1.5, 2.2)
        axes.plot(*points.to_numpy(float).T, "o", color=ACCENT, alpha=0.5, markersize=5)
        axes.set(xlabel=across, ylabel=up)
        axes.grid()

    return draw
