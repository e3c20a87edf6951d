"""The cycle formula, and the times and efficiencies that follow from simulated cycles."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from archsim.malu import Malu
from archsim.malu.device import MaluRun
from experiments import published
from experiments.reproduction.cells import Finding, Kind, Tolerance
from experiments.reproduction.lab import Lab
from experiments.reproduction.paper import Exhibit, Item, Plot
from pairing_ref.binary.field import DEGREE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

quoted = partial(published.quoted, "vanherrewege2009")

_CHAINS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_COMPARED = {"1-malu": 1, "2-malus": 2}
_OUR_DESIGN = "The state machine was never published: this is our design's, with no tolerance."
_TIME = "Simulated cycles ÷ the quoted clock. Our controller's cycles are in it, so no tolerance."
_EFFICIENCY = "Quoted power × time ÷ the bits of the extension field."


def scaling(lab: Lab) -> Iterator[Item]:
    ours = {d: run.cycles for d, run in chain_runs(lab, *_CHAINS).items()}
    slopes = {
        d: (ours[before] - ours[d]) // (_steps(before) - _steps(d)) for before, d in pairwise(ours)
    }
    yield Exhibit(
        "scaling",
        "A pairing on d MALUs",
        ["d", "⌈m/d⌉", "simulated cycles", "the slides' formula", "saved per step of ⌈m/d⌉"],
        [[d, _steps(d), cycles, _formula(d), slopes.get(d)] for d, cycles in ours.items()],
    )

    def draw() -> "Figure":
        from experiments.papers.vanherrewege2009.plots import cycles_against_malus  # Slow to load.

        return cycles_against_malus(ours, {d: _formula(d) for d in range(1, max(ours) + 1)})

    yield Plot("scaling", "a pairing's cycles against the number of MALUs", draw)


def comparison(lab: Lab) -> Iterator[Finding]:
    for row in _COMPARED:
        yield Finding(row, "time", round(_microseconds(lab, row)), Kind.DERIVED, note=_TIME)
        efficiency = _efficiency(row, _microseconds(lab, row))
        yield Finding(row, "efficiency", efficiency, Kind.DERIVED, note=_EFFICIENCY)
    efficiency = _efficiency("beuchat", quoted("comparison", "beuchat", "time"))
    note = "From quoted figures alone, so this checks only the slides' arithmetic."
    yield Finding("beuchat", "efficiency", efficiency, Kind.DERIVED, Tolerance(0.005), note=note)


def text(lab: Lab) -> Iterator[Finding]:
    one, three = chain_runs(lab, 1, 3).values()
    yield Finding("cycle-formula", "coefficient", one.products, Kind.SIMULATED, Tolerance(0.01))
    for row, column, ours in (
        ("cycle-formula", "constant-1", one.control_cycles),
        ("cycle-formula", "constant-2", one.addition_cycles),
        ("fsm", "states", one.states),
    ):
        yield Finding(row, column, ours, Kind.SIMULATED, note=_OUR_DESIGN)
    time = round(three.cycles / quoted("text", "3-malus", "frequency") / 1000, 3)
    yield Finding("3-malus", "time", time, Kind.DERIVED, note=_TIME)
    best = min(_efficiency(row, _microseconds(lab, row)) for row in _COMPARED)
    gain = round(quoted("comparison", "beuchat", "efficiency") / best, 2)
    note = "Beuchat's quoted efficiency ÷ our best. No figure on the slides supports 25."
    yield Finding("conclusion", "efficiency-gain", gain, Kind.DERIVED, note=note)


def chain_runs(lab: Lab, *chains: int) -> dict[int, MaluRun]:
    return lab.map("Simulating the MALU core", _measure, chains)


def _measure(malus: int) -> MaluRun:
    return replace(Malu(malus=malus).open_device().bench("pairing"), value=None)


def _steps(malus: int) -> int:
    return ceil(DEGREE / malus)


def _formula(malus: int) -> int:
    control, additions, products = (
        round(quoted("text", "cycle-formula", term))
        for term in ("constant-1", "constant-2", "coefficient")
    )
    return control + additions + products * _steps(malus)


def _microseconds(lab: Lab, row: str) -> float:
    (run,) = chain_runs(lab, _COMPARED[row]).values()
    return run.cycles / quoted("comparison", row, "frequency")


def _efficiency(row: str, microseconds: float) -> float:
    """Return nanojoules per bit."""
    power, bits = (quoted("comparison", row, column) for column in ("power", "security"))
    return round(power * microseconds / bits, 3)
