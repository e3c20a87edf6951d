"""t against time, above the functions that were running."""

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
_MIN_PHASES = 3  # With fewer, the lanes show the innermost functions instead.


def plot_t(report: "PowerReport") -> Figure:
    lanes = _lanes(report)
    with new_figure(9, 3.8 + 0.2 * len(lanes)) as figure:
        above, below = figure.subplots(2, sharex=True, height_ratios=[14, len(lanes) + 1])
        _draw_t(above, report)
        _name_peaks(above, report)
        _draw_lanes(below, report, lanes)
        subject = report.subject
        names = (subject[key] for key in ("target", "platform", "firmware") if key in subject)
        heading = literal(f"{', '.join(names)}: {report.groups}")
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


def _name_peaks(axes: Axes, report: "PowerReport") -> None:
    """Label the strongest leaks with their functions, as far as there is room."""
    window, named = report.window, list[int]()
    for leak in report.leaks:
        if all(abs(leak.cycle - other) > len(window) / 5 for other in named):
            named.append(leak.cycle)
            t = report.t[leak.cycle - window.start]
            side = "right" if leak.cycle - window.start > 0.8 * len(window) else "left"
            name = literal(leak.place.function)
            axes.text(leak.cycle, t, name, ha=side, va="bottom" if t > 0 else "top", size=8)
    axes.margins(y=0.1)


def _draw_lanes(axes: Axes, report: "PowerReport", lanes: dict[str, NDArray[np.bool_]]) -> None:
    starts = _column_starts(report)
    widths = np.diff(starts, append=len(report.t))
    for row, is_running in enumerate(lanes.values()):
        runs = np.logical_or.reduceat(is_running, starts)
        spans = zip(report.window.start + starts[runs] - 0.5, widths[runs], strict=True)
        axes.broken_barh(list(spans), (row - 0.35, 0.7), color=MUTED, linewidth=0.4)
    axes.set_yticks(range(len(lanes)), [literal(name) for name in lanes])
    axes.set_ylim(len(lanes) - 0.5, -0.5)
    axes.set_xlabel("Cycle")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _lanes(report: "PowerReport") -> dict[str, NDArray[np.bool_]]:
    """Return when the phases that leak most or last longest ran, in the order of their starts."""
    timeline = report.timeline
    has_phases = len(np.unique(timeline.phases)) >= _MIN_PHASES
    labels = timeline.phases if has_phases else timeline.functions
    kinds, firsts, lengths = np.unique(labels, return_index=True, return_counts=True)
    leaks = np.bincount(labels, np.abs(report.t) > report.threshold)[kinds.astype(int)]
    ranks = sorted(np.lexsort((lengths, leaks))[-_MAX_LANES:], key=firsts.__getitem__)
    return {timeline.names[kinds[rank]]: labels == kinds[rank] for rank in ranks}


def _column_starts(report: "PowerReport") -> NDArray[np.int64]:
    return np.arange(0, len(report.t), -(-len(report.t) // _COLUMNS))
