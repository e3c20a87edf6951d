"""Tables II and III: compiled microcode beside the authors' hand-scheduled one."""

from collections.abc import Iterator
from functools import partial

from archsim.pcp import Pcp
from archsim.pcp.device import PcpRun
from experiments.papers.bahadori2020.source import Job, quoted, simulate
from experiments.reproduction.cells import Finding, Kind, Tolerance
from experiments.reproduction.lab import Lab

STEP = Tolerance(0.15, one_sided=True)
PAIRING = Tolerance(0.05, one_sided=True)
OUR_PACKS = "The packs are our compiler's, so no tolerance applies."

_STEPS = (
    "fp12-sqr",
    "doubling-step",
    "addition-step",
    "line-mul",
    "point-frobenius",
    "fp-inv",
    "fp12-inv",
    "exp-by-t-fp12",
    "exp-by-t-cyclotomic",
    "fp12-frobenius",
    "fp12-mul",
)
_LOADED_PARTS = ("miller-loop", "final-exp")
_WITHOUT_ARM, _WIDE_INTERFACE = "virtex-6", "zynq-ultrascale-plus"


def table2(lab: Lab) -> Iterator[Finding]:
    for job, run in simulate(lab, map(Job, (*_LOADED_PARTS, *_STEPS))).items():
        is_loaded = job.operation in _LOADED_PARTS
        cycles = run.cycles if is_loaded else run.compute_cycles
        note = "With loads and commands." if is_loaded else ""
        yield Finding(job.operation, "cycles", cycles, Kind.SIMULATED, STEP, note=note)


def board_runs(lab: Lab) -> dict[str, PcpRun]:
    """Return the pairing on each board of Table III."""
    wide = Job("pairing", design=Pcp(full_pack_cycles=_wide_load_cycles()))
    jobs = {"zynq-7020": Job("pairing"), _WITHOUT_ARM: Job("pairing"), _WIDE_INTERFACE: wide}
    runs = simulate(lab, jobs.values())
    return {board: runs[job] for board, job in jobs.items()}


def milliseconds(board: str, cycles: int) -> float:
    """Return the time of `cycles` on the board's FPGA, with the quoted share of its ARM core."""
    figure = partial(quoted, "table3", board)
    arm = 0 if board == _WITHOUT_ARM else figure("arm-cycles") / figure("arm-frequency")
    return (cycles / figure("fpga-frequency") + arm) / 1000


def table3(lab: Lab) -> Iterator[Finding]:
    for row, run in board_runs(lab).items():
        note = _why_faster(run)
        if row == _WIDE_INTERFACE:
            note = (
                f"A full pack is taken to load in {_wide_load_cycles()} cycles at 128 bits."
                " The paper does not say; this follows from the difference between its rows."
            )
        yield Finding(row, "fpga-cycles", run.cycles, Kind.SIMULATED, PAIRING, note=note)
        yield Finding(row, "full-packs", run.full_packs, Kind.SIMULATED, note=OUR_PACKS)
        yield Finding(row, "segment-packs", run.segment_packs, Kind.SIMULATED, note=OUR_PACKS)
        formula = "Our cycles ÷ the quoted FPGA clock"
        if row != _WITHOUT_ARM:
            formula += ", plus the quoted ARM cycles ÷ the ARM clock"
        time = round(milliseconds(row, run.cycles), 4)
        yield Finding(row, "time", time, Kind.DERIVED, PAIRING, note=f"{formula}.")


def _why_faster(run: PcpRun) -> str:
    return (
        f"The gain is from the formulas: {run.products:,} products ran, the inversion's included,"
        f" where the paper has {quoted('text', 'optimal-ate', 'fp-mul'):,.0f} and an inversion."
    )


def _wide_load_cycles() -> int:
    """Return the cost of a full pack over the 128-bit interface, which alone sets its row apart."""
    narrow, wide = (
        quoted("table3", row, "fpga-cycles") for row in ("zynq-7020", "zynq-ultrascale-plus")
    )
    saving = (narrow - wide) / quoted("table3", "zynq-7020", "full-packs")
    return round(quoted("table2", "load-full", "cycles") - saving)
