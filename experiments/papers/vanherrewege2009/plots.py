"""The cycles of a pairing against the length of the MALU chain."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from experiments.plotting import MUTED, new_figure


def cycles_against_malus(ours: Mapping[int, int], formula: Mapping[int, int]) -> Figure:
    with new_figure() as figure:
        axes = figure.add_subplot()
        axes.plot(*_in_thousands(formula), color=MUTED, label="the slides' formula")
        axes.plot(*_in_thousands(ours), "o", label="simulated")
        axes.set_xticks(list(ours))
        axes.set_ylim(bottom=0)
        axes.set(title="The Tate pairing over GF(2¹⁶³)", xlabel="MALUs, d", ylabel="kcycles")
        axes.legend()
    return figure


def _in_thousands(cycles: Mapping[int, int]) -> tuple[list[int], list[float]]:
    return list(cycles), [count / 1000 for count in cycles.values()]
