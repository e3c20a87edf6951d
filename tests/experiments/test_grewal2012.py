"""Grewal et al., end to end."""

import pytest

from experiments.papers.grewal2012.break_even import arm_machines, by_cycles, by_products
from experiments.papers.grewal2012.source import final_exponentiation
from experiments.published import published
from experiments.reproduction.report import make_report
from pairing_ref.formulas.costs import cost_in_fp2
from pairing_ref.program import Call


@pytest.fixture(scope="module")
def report():
    return make_report("grewal2012", jobs=1)


@pytest.fixture(scope="module")
def cells(report):
    return report.to_frame()


def test_every_published_row_is_a_cell_and_none_fails(report, cells):
    assert set(zip(cells.table, cells.row, cells.column, strict=True)) == set(
        published("grewal2012")
    )
    assert not [cell for cell in report.cells if cell.fails]
    assert set(cells.kind[cells.table.isin(["timings", "inversion-ratio"])]) == {"quoted"}
    assert set(cells.kind[cells.table.isin(["curve-arithmetic", "operation-counts"])]) == {
        "counted"
    }


def test_products_squarings_and_inversions_are_within_5_percent_but_for_four(cells):
    counts = cells[cells.column.str.match("fp2?-(mul|sqr|inv)")]
    off = counts[counts.deviation_percent.abs() > 5]
    assert len(counts) == 53
    assert set(zip(off.row, off.column, strict=True)) == {
        *((f"{curve}/final-exp", "fp-mul") for curve in ("bn254", "bn446", "bn638")),
        ("bn638/final-exp", "fp2-mul-unreduced"),
    }


def test_additions_have_our_rule_and_no_tolerance(cells):
    additions = cells[cells.column.str.endswith("-add")]
    assert set(additions.status) == {"no tolerance"}
    assert additions.note.str.contains("sum, difference or negation").all()


def test_the_fp_products_of_the_final_exponentiation_are_those_of_its_frobenius_maps():
    def by_map(routine):
        if routine.name == "fp12_frobenius":
            return [cost_in_fp2(routine)["fp_mul"]]
        return [n for step in routine.steps if isinstance(step, Call) for n in by_map(step.routine)]

    assert by_map(final_exponentiation("bn254")) == [8, 4, 8, 0]  # Of p², p, p² and p³.
    assert by_map(final_exponentiation("bn446")) == [8, 0, 8, 0]


def test_the_loops_break_even_near_the_slides_nine(cells):
    (cell,) = cells[cells.column == "break-even-inversion-ratio"].itertuples()
    assert (cell.kind, round(cell.ours)) == ("derived", cell.published)


def test_the_break_even_names_the_faster_loop_on_ten_of_twelve_machines():
    missed = [
        (machine.name, machine.curve)
        for machine in arm_machines()
        if (machine.inversion_ratio < machine.trade.break_even) != (machine.faster == "affine")
    ]
    assert missed == [("feroceon", "bn254"), ("tegra2", "bn254")]


def test_with_free_additions_cycles_give_the_trade_of_products():
    cycles = {"fp-add": 0, "fp-mul": 1, "fp-inv": 50, "fp2-mul": 3, "fp2-sqr": 2, "fp2-inv": 54}
    assert by_cycles("bn254", cycles).break_even == by_products("bn254").break_even


def test_projective_wins_on_our_three_platforms_and_is_drawn(report):
    (section,) = (section for section in report.sections if section.plots)
    _, ours = section.exhibits
    assert [row[-1] for row in ours.rows] == ["projective"] * 3
    assert len(section.plots[0].draw().axes) == 2
