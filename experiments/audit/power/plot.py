"""t against time, above the functions that were running."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import NDArray

from experiments.plotting import COLOURS, MUTED, literal, new_figure

if TYPE_CHECKING:
    from experiments.audit.power.report import PowerReport

_COLUMNS = 1500
_MAX_LANES = 9


def plot_t(report: "PowerReport") -> Figure:
    lanes = _lanes(report)
    with new_figure(9, 3.8 + 0.2 * len(lanes)) as figure:
        above, below = figure.subplots(2, sharex=True, height_ratios=[14, len(lanes) + 1])
        _draw_t(above, report)
        _draw_lanes(below, report, lanes)
        subject = report.subject
        heading = literal(f"{subject['target']}, {subject['platform']}: {report.groups}")
        model = f"a Hamming-{report.leakage['model']} model, not of silicon"
        above.set_title(f"{heading}\n{report.traces:,} traces of {model}")
    return figure


def _draw_t(axes: Axes, report: "PowerReport") -> None:
    """Draw each column from its lowest t to its highest, so that no peak is lost."""
    starts = _column_starts(report)
    low, high = np.minimum.reduceat(report.t, starts), np.maximum.reduceat(report.t, starts)
    leaks = np.maximum(high, -low) > report.threshold
    width = max(0.5, min(6, 300 / len(starts)))
    for chosen, colour in ((~leaks, COLOURS[0]), (leaks, COLOURS[1])):
        cycles = report.window.start + starts[chosen]
        ends = np.minimum(low[chosen], 0), np.maximum(high[chosen], 0)
        axes.vlines(cycles, *ends, colour, linewidth=width)
    for sign in (1, -1):
        label = f"threshold, ±{report.threshold:.2f}" if sign > 0 else None
        axes.axhline(sign * report.threshold, color=MUTED, ls="--", lw=0.8, label=label)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    axes.set_ylabel("Welch's t")


def _draw_lanes(axes: Axes, report: "PowerReport", lanes: list[int]) -> None:
    starts, phases = _column_starts(report), report.timeline.phases
    widths = np.diff(starts, append=len(phases))
    for row, phase in enumerate(lanes):
        runs = np.logical_or.reduceat(phases == phase, starts)
        spans = zip(report.window.start + starts[runs] - 0.5, widths[runs], strict=True)
        axes.broken_barh(list(spans), (row - 0.35, 0.7), color=MUTED, linewidth=0.4)
    axes.set_yticks(range(len(lanes)), [literal(report.timeline.names[phase]) for phase in lanes])
    axes.set_ylim(len(lanes) - 0.5, -0.5)
    axes.set_xlabel("Cycle")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _lanes(report: "PowerReport") -> list[int]:
    """Return the phases that leak most or last longest, in the order of their first cycles."""
    timeline, leaked = report.timeline, Counter[str]()
    for leak in report.leaks:
        leaked[leak.phase] += leak.samples
    phases, firsts, lengths = np.unique(timeline.phases, return_index=True, return_counts=True)
    leaks = np.array([leaked[timeline.names[phase]] for phase in phases])
    ranks = np.lexsort((lengths, leaks))[-_MAX_LANES:]
    return [int(phases[rank]) for rank in sorted(ranks, key=firsts.__getitem__)]


def _column_starts(report: "PowerReport") -> NDArray[np.int64]:
    return np.arange(0, len(report.t), -(-len(report.t) // _COLUMNS))
