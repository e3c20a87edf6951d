import pytest

from experiments.published import published
from experiments.reproduction.report import make_report


@pytest.fixture(scope="module")
def report():
    return make_report(["vanherrewege2009"], jobs=1)


def test_every_published_figure_is_a_cell_and_none_fails(report):
    assert len(report.cells) == len(published("vanherrewege2009"))
    assert not [cell for cell in report.cells if cell.fails]


def test_the_three_terms_give_the_simulated_cycles_for_every_chain(report):
    terms = {cell.finding.column: cell.finding.ours for cell in report.cells}
    (section,) = (section for section in report.sections if section.table.name == "runtime")
    assert terms["coefficient"] == pytest.approx(2998, rel=0.01)
    for _, steps, cycles, *_ in section.exhibits[0].rows:
        assert cycles == terms["constant-1"] + terms["constant-2"] + terms["coefficient"] * steps
    assert len(section.plots[0].draw().axes[0].lines) == 2
