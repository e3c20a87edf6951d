"""Cells of this paper, each with its recorded cause if it has one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from experiments.papers.unterluggauer2014.causes import CAUSES
from experiments.published import Value
from experiments.reproduction.cells import Finding, Kind, Tolerance

CYCLES = Tolerance(0.10)  # Also of times, energies and speed-ups.
UTILISATION = Tolerance(absolute=4)


def finding(
    row: str, column: str, ours: Value, kind: Kind, tolerance: Tolerance, note: str = ""
) -> Finding:
    ours = round(ours, 4) if isinstance(ours, float) else ours
    return Finding(row, column, ours, kind, tolerance, note=note, cause=CAUSES.get((row, column)))


def simulated(row: str, column: str, ours: float, tolerance: Tolerance, note: str = "") -> Finding:
    return finding(row, column, ours, Kind.SIMULATED, tolerance, note)


def footprint(row: str, column: str, size: int, note: str = "") -> Finding:
    note += " Memory is within tolerance unless it is over 10% larger."
    return simulated(row, column, size, Tolerance(0.10, one_sided=True), note.strip())


def derived(row: str, column: str, ours: float, formula: str) -> Finding:
    return finding(row, column, ours, Kind.DERIVED, CYCLES, formula)


def under(topic: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    return (replace(found, topic=topic) for found in findings)
