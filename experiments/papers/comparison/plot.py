"""One row for each design, against a logarithmic axis each for time, area and energy."""

from collections.abc import Sequence
from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from experiments.papers.comparison.designs import Design
from experiments.plotting import COLOURS, MARKERS, MUTED, new_figure

_AXES = {
    "ms": "Time (ms), simulated",
    "kge": "Area (kGE), quoted",
    "microjoules": "Energy (µJ), where known",
}


def common_axes(designs: Sequence[Design], footnote: str) -> Figure:
    papers = dict.fromkeys(design.paper for design in designs)
    with new_figure(11, 6.6) as figure:
        panels = figure.subplots(1, len(_AXES), sharey=True)
        for axes, (quantity, title) in zip(panels, _AXES.items(), strict=True):
            for paper, colour, marker in zip(papers, COLOURS, MARKERS, strict=False):
                known = {
                    row: value
                    for row, design in enumerate(designs)
                    if design.paper == paper and (value := getattr(design, quantity)) is not None
                }
                axes.plot(list(known.values()), list(known), marker, color=colour, label=paper)
            axes.set(title=title, xscale="log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if quantity == "kge" else (1,)))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
            axes.xaxis.set_minor_formatter(NullFormatter())
        labels = [f"{design.name} · {design.curve} · {design.technology}" for design in designs]
        panels[0].set_yticks(range(len(designs)), labels)
        panels[0].invert_yaxis()
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=4)
        figure.supxlabel(fill(footnote, 150), fontsize=9, color=MUTED)
    return figure
