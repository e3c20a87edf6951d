import pytest

from experiments import make_report


def test_every_design_is_compared_by_its_own_papers_figures():
    report = make_report(["comparison", "bahadori2020/table3"], jobs=1)
    comparison, boards = report.sections
    (exhibit,) = comparison.exhibits
    designs = [dict(zip(exhibit.header, row, strict=True)) for row in exhibit.rows]
    assert len({(d["design"], d["curve"], d["technology"]) for d in designs}) == 6 + 9 + 3 + 3

    times = [cell.finding.ours for cell in boards.cells if cell.finding.column == "time"]
    assert [d["ms"] for d in designs if d["design"] == "pcp"] == pytest.approx(times, rel=1e-3)
    dropin = next(d for d in designs if (d["design"], d["curve"]) == ("dropin", "BN254"))
    assert dropin["µJ"] == pytest.approx(9.96 * dropin["kcycles"] / 48)

    assert "about 100 bits" in exhibit.note
    drawn = comparison.plots[0].draw().axes[0].lines
    assert [x for line in drawn for x in line.get_xdata()] == [d["ms"] for d in designs]
