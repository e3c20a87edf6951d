"""The verdict on a cell, on which `reproduce --check` rests."""

import pytest

from experiments.published import Figure
from experiments.reproduction.cells import EXACT, Cause, Cell, Finding, Kind, Status, Tolerance


@pytest.mark.parametrize(
    ("ours", "tolerance", "explained", "status"),
    [
        (110, Tolerance(0.1), None, Status.WITHIN),
        (111, Tolerance(0.1), None, Status.OUTSIDE),
        (89, Tolerance(0.1), None, Status.OUTSIDE),
        (50, Tolerance(0.1, one_sided=True), None, Status.WITHIN),
        (111, Tolerance(0.1, one_sided=True), None, Status.OUTSIDE),
        (95, Tolerance(absolute=4), None, Status.OUTSIDE),
        (101, EXACT, None, Status.OUTSIDE),
        (500, None, None, Status.UNCHECKED),
        (80, Tolerance(0.1), 80, Status.EXPLAINED),
        (78, Tolerance(0.1), 80, Status.DRIFTED),
        (100, Tolerance(0.1), 80, Status.DRIFTED),
    ],
)
def test_a_cell_of_100_is_judged_by_tolerance_and_cause(ours, tolerance, explained, status):
    cause = Cause("Measured.", explained) if explained else None
    finding = Finding("row", "column", ours, Kind.SIMULATED, tolerance, cause=cause)
    cell = Cell("paper", "table", Figure(100, "100", "cycles", ""), finding)
    assert cell.status is status
    assert cell.fails == (status in (Status.OUTSIDE, Status.DRIFTED))
