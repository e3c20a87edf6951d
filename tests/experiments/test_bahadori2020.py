import pytest

from experiments.papers.bahadori2020.estimates import equation4
from experiments.published import published, quoted
from experiments.reproduction.report import make_report


@pytest.fixture(scope="module")
def report():
    return make_report(["bahadori2020"], jobs=1)


def ours(report, table):
    cells = (cell.finding for cell in report.cells if cell.table == table)
    return {(found.row, found.column): found.ours for found in cells}


def test_every_published_figure_is_a_cell_and_none_fails(report):
    assert len(report.cells) == len(published("bahadori2020"))
    assert not [cell for cell in report.cells if cell.fails]


def test_the_pairing_beats_the_hand_scheduled_one(report):
    assert ours(report, "table3")["zynq-7020", "fpga-cycles"] < 208_146


def test_all_of_table_2_is_simulated_but_the_load_costs(report):
    missing = [row for (row, _), value in ours(report, "table2").items() if value is None]
    assert missing == ["load-segment", "load-full"]


def test_equation_4_gives_the_papers_estimates():
    assert equation4(14_300, 1) == 212_393
    for row in "optimal-ate", "ate", "eta", "tate", "compressed-eta", "compressed-tate":
        products, inversions, cycles = (
            quoted("bahadori2020", "table5", row, name) for name in ("fp-mul", "fp-inv", "cycles")
        )
        assert equation4(products, inversions) == cycles


def test_six_pairings_are_simulated_and_the_schedule_is_drawn(report):
    sections = {section.table.name: section for section in report.sections}
    cycles = [row[2] for row in sections["table5"].exhibits[0].rows]
    assert len(cycles) == 6
    assert cycles == sorted(cycles)
    assert len(sections["figure5"].plots[0].draw().axes) == 3
