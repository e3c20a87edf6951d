"""The main result, end to end."""

import pytest

from experiments import reproduce
from experiments.executor import open_executor
from experiments.papers.unterluggauer2014.performance import utilisation
from experiments.published import Key, published
from experiments.reproduction.cells import Kind
from experiments.reproduction.lab import Lab


@pytest.fixture(scope="module")
def table2():
    return reproduce("unterluggauer2014/table2", jobs=1)


def test_all_54_cells_are_simulated_on_the_papers_core(table2):
    assert list(table2.kind) == ["simulated"] * 54
    assert table2.attrs["core"] == "ches2014"


def test_each_cell_is_within_a_tenth_or_has_its_recorded_cause(table2):
    excess = table2.ours / table2.published - 1
    is_memory = table2.column.isin(["ram", "rom"])
    close = (excess <= 0.1) & (is_memory | (excess >= -0.1))
    assert set(table2.status[close]) == {"within tolerance"}
    assert set(table2.status[~close]) <= {"explained"}


def test_the_six_utilisation_figures_are_within_four_points():
    with open_executor(jobs=1) as executor:
        findings = list(utilisation(Lab(executor, "ches2014")))
    assert [finding.kind for finding in findings] == [Kind.SIMULATED] * 6
    for finding in findings:
        paper = published("unterluggauer2014")[Key("text", finding.row, finding.column)].value
        assert finding.ours == pytest.approx(paper, abs=4) or finding.cause, finding
