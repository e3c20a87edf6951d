"""Table 4 and Figure 6: six pairings on nine variants, and what they say of the design space."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from archsim import get_platform
from experiments.papers.kammler2009.runs import Split, Splits, asip_of, pairing_runs
from experiments.papers.kammler2009.source import (
    BANKS,
    FASTEST,
    NAME,
    VARIANTS,
    WIDTHS,
    milliseconds,
    quoted,
)
from experiments.reproduction.cells import EXACT, Finding, Kind
from experiments.reproduction.lab import Lab
from experiments.reproduction.paper import Exhibit, Item, Plot
from firmware_loader.jacobian import PAIRINGS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TIMES = "Cycles × the quoted clock period, with a Thumb core for the paper's RISC"
_HEADLINE = "optimal-ate"

Times = Callable[[str, str], float]  # Milliseconds, by variant and pairing.


def table4(lab: Lab) -> Iterator[Item]:
    runs = pairing_runs(lab)

    def ours(variant: str, pairing: str) -> float:
        return milliseconds(variant, runs[variant, pairing].cycles)

    for variant, pairing in runs:
        time, note = round(ours(variant, pairing), 3), _gap(pairing, runs[FASTEST, pairing])
        yield Finding(variant, pairing, time, Kind.SIMULATED, note=note, topic=_TIMES)
    for variant in VARIANTS:
        bits = asip_of(get_platform(f"asip-{variant}")).units.write_back_bits
        yield Finding(variant, "writeback-width", bits, Kind.DERIVED, EXACT, note="A word a bank.")
    yield _unit_and_software_cycles(runs)
    verdicts = zip(_verdicts(ours).items(), _verdicts(_published).values(), strict=True)
    yield Exhibit(
        "design-space",
        "The design space",
        ["question", "ours", "paper"],
        [[question, answer, papers] for (question, answer), papers in verdicts],
    )


def optimal_ate_kcycles(lab: Lab, row: str, *, variant: str) -> Finding:
    """Return the cell for a `row` in which another paper cites this variant's pairing."""
    runs = pairing_runs(lab, [variant, FASTEST], [_HEADLINE])
    note = f"As in {NAME}/table4, on a Thumb core. {_gap(_HEADLINE, runs[FASTEST, _HEADLINE])}"
    return Finding(
        row, "pairing", runs[variant, _HEADLINE].cycles / 1000, Kind.SIMULATED, note=note
    )


def _unit_and_software_cycles(runs: Splits) -> Exhibit:
    cycles = {f"units, {v}": [runs[v, p].unit_cycles for p in PAIRINGS] for v in VARIANTS}
    cycles["software"] = [runs[FASTEST, p].software_cycles for p in PAIRINGS]
    return Exhibit(
        "unit-cycles",
        "Unit cycles and software cycles",
        ["kcycles", *PAIRINGS],
        [[name, *(count / 1000 for count in counts)] for name, counts in cycles.items()],
        "A run is its variant's unit cycles plus the software's, which are the same on all nine.",
    )


def _gap(pairing: str, run: Split) -> str:
    """Say what separates our time from the paper's, given the run on the fastest variant."""
    products, sums = (quoted("table1", pairing, column) for column in ("fp-mul", "fp-add"))
    cycles = _published(FASTEST, pairing) / milliseconds(FASTEST, 1)
    in_units = products * quoted("table3", "mul-128x8/m2", "min")
    in_units += sums * quoted("table3", "add-32/m2", "min")
    left = (cycles - in_units) / (products + sums)
    return (
        f"Our {pairing} firmware runs {run.products:,} products (theirs: {products:,.0f}) and"
        f" {run.sums:,} sums ({sums:,.0f}), with {run.software_per_operation:.1f} software cycles"
        f" each, where their {FASTEST} time leaves {left:.1f}."
    )


def figure6(lab: Lab) -> Iterator[Item]:
    runs = pairing_runs(lab, pairings=[_HEADLINE])
    points = {
        variant: (_area(variant), milliseconds(variant, run.cycles), _published(variant, _HEADLINE))
        for (variant, _), run in runs.items()
    }

    def draw() -> "Figure":
        from experiments.papers.kammler2009 import plot  # Matplotlib is slow to load.

        return plot.area_and_time(points)

    yield Exhibit(
        "figure6",
        "Area, the time of the optimal ate pairing, and their product",
        ["variant", "total kGates", "ms", "paper", "kGates × ms", "paper"],
        [
            [variant, round(area), ours, paper, round(area * ours), round(area * paper)]
            for variant, (area, ours, paper) in points.items()
        ],
        "Areas and clock periods are quoted.",
    )
    yield Plot("figure6", "area against the time of the optimal ate pairing", draw)


def _published(variant: str, pairing: str) -> float:
    return quoted("table4", variant, pairing)


def _area(variant: str) -> float:
    return quoted("table4", variant, "total-area")


def _verdicts(time: Times) -> dict[str, str]:
    def wins(rankings: Sequence[Sequence[str]]) -> str:
        """Count the neighbours in `rankings` whose first is the faster, over all pairings."""
        pairs = [pair for ranking in rankings for pair in pairwise(ranking)]
        won = [time(first, p) < time(second, p) for first, second in pairs for p in PAIRINGS]
        return f"{sum(won)} of {len(won)}"

    fastest = {min((time(variant, p), variant) for variant in VARIANTS)[1] for p in PAIRINGS}
    return {
        "The fastest variant, for every pairing": " or ".join(sorted(fastest)),
        "The best area–time product, for optimal ate": min(
            VARIANTS, key=lambda variant: _area(variant) * time(variant, _HEADLINE)
        ),
        "The next wider multiplier is faster": wins([[f"{w}m{b}" for w in WIDTHS] for b in BANKS]),
        "Two banks beat one": wins([[f"{width}m2", f"{width}m1"] for width in WIDTHS]),
        "Two banks beat four, whose clock is slower": wins([[f"{w}m2", f"{w}m4"] for w in WIDTHS]),
    }
