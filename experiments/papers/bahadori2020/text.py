"""The figures that stand in the paper's sentences."""

from collections.abc import Iterator

from experiments.papers.bahadori2020.estimates import EQUATION4, equation4
from experiments.papers.bahadori2020.performance import OUR_PACKS, PAIRING, STEP
from experiments.papers.bahadori2020.source import BEUCHAT, quoted, run
from experiments.reproduction.cells import EXACT, Finding, Kind, Tolerance
from experiments.reproduction.lab import Lab
from pairing_ref import get_pairing_curve


def text(lab: Lab) -> Iterator[Finding]:
    pairing, counts = run(lab, "pairing"), get_pairing_curve(BEUCHAT).programs.pairing().count()
    note = "Our formulas differ, and square in Fp2 with two products, so no tolerance applies."
    yield Finding("optimal-ate", "fp-mul", counts["fp_mul"], Kind.COUNTED, note=note)
    yield Finding("optimal-ate", "fp-inv", counts["fp_invert"], Kind.COUNTED, EXACT)

    estimate = equation4(*(quoted("text", "optimal-ate", name) for name in ("fp-mul", "fp-inv")))
    yield Finding("equation4", "estimate", estimate, Kind.DERIVED, EXACT, note=EQUATION4)
    error = round(100 * (estimate / quoted("text", "equation4", "measured") - 1), 2)
    note = "Against the paper's own measurement, so this checks only its arithmetic."
    yield Finding("equation4", "error", error, Kind.DERIVED, Tolerance(absolute=0.5), note=note)
    yield Finding("equation4", "measured", pairing.cycles, Kind.SIMULATED, PAIRING)
    yield Finding(
        "equation4", "inv-latency", run(lab, "fp-inv").compute_cycles, Kind.SIMULATED, STEP
    )

    for part in "miller-loop", "final-exp":
        ran = run(lab, part)
        for column, packs in ("full", ran.full_packs), ("segment", ran.segment_packs):
            yield Finding(f"packs/{part}", column, packs, Kind.SIMULATED, note=OUR_PACKS)
    transfers = pairing.command_cycles // sum(
        round(quoted("text", "command", f"{side}-latency")) for side in ("software", "hardware")
    )
    yield Finding("command", "transfers", transfers, Kind.SIMULATED, note=OUR_PACKS)
    note = "The sum of the fields of our microinstruction format."
    yield Finding("imem", "width", pairing.instruction_bits, Kind.DERIVED, EXACT, note=note)
