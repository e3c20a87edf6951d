"""Figure 6. It is drawn from the paper's Table 4, not traced from its plot."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from experiments.papers.kammler2009.source import BANKS, WIDTHS
from experiments.plotting import COLOURS, MARKERS, MUTED, new_figure

_AREAS = (120, 205)


def area_and_time(points: Mapping[str, tuple[float, float, float]]) -> Figure:
    """Draw the variants, each given as its kGates, our milliseconds and the paper's."""
    with new_figure(9, 4.2) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for column, (axes, title) in enumerate(
            zip(panels, ("Simulated", "Published"), strict=True)
        ):
            places = {name: (area, times[column]) for name, (area, *times) in points.items()}
            for banks, colour, marker in zip(BANKS, COLOURS, MARKERS, strict=False):
                line = np.array([places[f"{width}m{banks}"] for width in WIDTHS])
                label = f"{banks} bank{'s' * (banks > 1)}"
                axes.plot(*line.T, color=colour, marker=marker, linewidth=1, label=label)
            for name, place in places.items():
                offset = (-8, 8) if name == "128m1" else (5, 3)  # It is close to 64m2.
                axes.annotate(name, place, offset, textcoords="offset points", fontsize=8)
            areas, best = np.linspace(*_AREAS), min(area * ms for area, ms in places.values())
            axes.plot(areas, best / areas, "--", color=MUTED, linewidth=1, label="best area × time")
            axes.set(title=title, xlabel="Total area (kGates, quoted)", xlim=_AREAS)
        panels[0].set(ylabel="Optimal ate pairing (ms)", ylim=(0, 35))
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))
    return figure
