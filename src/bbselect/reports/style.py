"""The look of all figures. Nothing here uses pyplot or changes matplotlib for good."""

import gc
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any, Self

import matplotlib.style
from matplotlib.figure import Figure

Drawing = Callable[[], Figure]
"""Draws a figure when asked, so that only one is in memory at a time."""


class Png(bytes):
    """A figure's PNG, which a notebook can show as it is. `pdf` is the same figure for a paper."""

    pdf: bytes

    def __new__(cls, png: bytes = b"", pdf: bytes = b"") -> Self:
        figure = super().__new__(cls, png)
        figure.pdf = pdf
        return figure


Figures = Mapping[str, Png]
"""The rendered figures, by name."""

PAGE_WIDTH = 7.0  # inches, both columns of a paper
GREY = "#555555"

# The arguments of `savefig` for each format. A PDF gets no date, so that reruns give the same
# bytes, and its resolution applies to the rasterised parts only.
SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"format": "png", "dpi": 220},
    "pdf": {"format": "pdf", "dpi": 300, "metadata": {"CreationDate": None}},
}
_STYLE: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
}

# Okabe and Ito's colours, and then some of Paul Tol's: both sets suit colour-blind readers.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
_STUDY_COLOURS = {
    "modcma": BLUE,
    "modde-lshade": ORANGE,
    "GOMEA": GREEN,
    "RCobyla": VERMILION,
    "MultiBFGS": "#cc79a7",
    "DiagonalCMA": "#56b4e9",
    "DifferentialEvolution": "#000000",
    "ConfiguredPSO": "#999933",
}
_OTHER_COLOURS = ("#332288", "#882255", "#44aa99", "#117733", "#aa4499", "#cc6677", "#888888")
MARKERS = "os^Dv<>PXph*"


@contextmanager
def paper_style() -> Iterator[None]:
    """Apply our style for a while, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def new_figure(height: float, width: float = PAGE_WIDTH) -> Figure:
    """Return an empty figure of this size in inches, whose labels will not overlap."""
    return Figure(figsize=(width, height), layout="constrained")


@contextmanager
def laid_out(figure: Figure | Drawing) -> Iterator[Figure]:
    """Draw a figure in the paper's style and fix its layout. Save it inside the block."""
    with paper_style():
        drawn = figure if isinstance(figure, Figure) else figure()
        if layout := drawn.get_layout_engine():  # once, rather than for each format
            layout.execute(drawn)
            drawn.set_layout_engine(None)
        yield drawn


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Keep a figure's many objects young. Once old, only passes over the whole heap free them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collection_paused()
def render(figure: Figure | Drawing) -> Png:
    """Return the contents of the figure's files."""
    buffers = {kind: BytesIO() for kind in SAVE_OPTIONS}
    with laid_out(figure) as drawn:
        for kind, buffer in buffers.items():
            drawn.savefig(buffer, **SAVE_OPTIONS[kind])
    return Png(buffers["png"].getvalue(), buffers["pdf"].getvalue())


def colour(algorithm: str) -> str:
    """Return an optimizer's colour, which is the same in every figure and run.

    Two optimizers from outside the study may share a colour. Their markers then tell them apart.
    """
    spare = _OTHER_COLOURS[int(_digest(algorithm), 16) % len(_OTHER_COLOURS)]
    return _STUDY_COLOURS.get(algorithm, spare)


def distinct_colours(algorithms: Sequence[str]) -> dict[str, str]:
    """Give up to 14 optimizers different colours, and each its usual one if that is still free.

    None is grey, which is kept for ties and for the background.
    """
    free = [*_STUDY_COLOURS.values(), *_OTHER_COLOURS[:-1]]
    colours: dict[str, str] = {}
    for name in sorted(algorithms, key=lambda name: name not in _STUDY_COLOURS):
        colours[name] = colour(name) if colour(name) in free else free[0]
        free.remove(colours[name])
    return colours


def marker(algorithm: str) -> str:
    """Return an optimizer's marker, which is the same in every figure and run."""
    if algorithm in _STUDY_COLOURS:
        return MARKERS[list(_STUDY_COLOURS).index(algorithm)]
    return MARKERS[int(_digest(algorithm), 16) % len(MARKERS)]


def safe_label(text: object, longest: int = 40) -> str:
    """Turn a user's text into a label that matplotlib shows as it is, shortened if need be.

    matplotlib would read `$` as the start of a formula, and leave a label that starts with `_` out
    of the legend.
    """
    label = " ".join(str(text).split())
    if len(label) > longest:
        label = f"{label[: longest // 2]}…{label[-(longest // 2 - 1) :]}"
    label = label.replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{label}" if label.startswith("_") else label


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:8]
