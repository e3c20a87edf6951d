"""Tables II and III: compiled microcode beside the authors' hand-scheduled one."""

from collections.abc import Iterator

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


def table2(lab: Lab) -> Iterator[Finding]:
    for job, run in simulate(lab, map(Job, (*_LOADED_PARTS, *_STEPS))).items():
        is_loaded = job.operation in _LOADED_PARTS
        cycles = run.cycles if is_loaded else run.compute_cycles
        note = "With loads and commands." if is_loaded else ""
        yield Finding(job.operation, "cycles", cycles, Kind.SIMULATED, STEP, note=note)


def table3(lab: Lab) -> Iterator[Finding]:
    wide = Pcp(full_pack_cycles=_wide_load_cycles())
    jobs = {
        "zynq-7020": Job("pairing"),
        "virtex-6": Job("pairing"),
        "zynq-ultrascale-plus": Job("pairing", design=wide),
    }
    runs = simulate(lab, jobs.values())
    for row, job in jobs.items():
        run, note = runs[job], _why_faster(runs[job])
        if job.design == wide:
            note = (
                f"A full pack is taken to load in {wide.full_pack_cycles} cycles at 128 bits."
                " The paper does not say; this follows from the difference between its rows."
            )
        yield Finding(row, "fpga-cycles", run.cycles, Kind.SIMULATED, PAIRING, note=note)
        yield Finding(row, "full-packs", run.full_packs, Kind.SIMULATED, note=OUR_PACKS)
        yield Finding(row, "segment-packs", run.segment_packs, Kind.SIMULATED, note=OUR_PACKS)
        microseconds = run.cycles / quoted("table3", row, "fpga-frequency")
        formula = "Our cycles ÷ the quoted FPGA clock"
        if row != "virtex-6":  # It has no ARM core.
            microseconds += quoted("table3", row, "arm-cycles") / quoted(
                "table3", row, "arm-frequency"
            )
            formula += ", plus the quoted ARM cycles ÷ the ARM clock"
        time = round(microseconds / 1000, 4)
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
