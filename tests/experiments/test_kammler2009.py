"""Kammler et al., end to end."""

import pytest

from archsim import get_platform
from experiments import make_report, reproduce, save_report
from experiments.papers.kammler2009.runs import asip_of
from experiments.papers.kammler2009.source import VARIANTS, quoted
from experiments.published import Key, published
from firmware_loader.jacobian import PAIRINGS


def test_the_whole_paper_passes_its_check_and_ranks_the_variants_as_it_does(tmp_path):
    """One test, so that parallel test processes do not each simulate the paper."""
    report = make_report("kammler2009", jobs=2)
    cells = {Key(c.table, c.finding.row, c.finding.column): c for c in report.cells}
    assert cells.keys() == published("kammler2009").keys()
    assert [key for key, cell in cells.items() if cell.fails] == []
    for key, cell in cells.items():
        if key.table in ("table2", "table3") or (key.table == "table4" and key.column in PAIRINGS):
            assert cell.finding.kind == "simulated"
        if cell.published.unit in ("kgates", "ns"):
            assert (cell.finding.kind, cell.finding.ours) == ("quoted", None)

    def time(variant, pairing="optimal-ate"):
        return cells["table4", variant, pairing].finding.ours

    assert min(VARIANTS, key=lambda v: quoted("table4", v, "total-area") * time(v)) == "128m2"
    for pairing in PAIRINGS:
        assert min(VARIANTS, key=lambda variant: time(variant, pairing)) == "128m2"
        for banks in (1, 2, 4):
            wide, middle, narrow = (time(f"{width}m{banks}", pairing) for width in (128, 64, 32))
            assert wide < middle < narrow
        assert all(time(f"{w}m2", pairing) < time(f"{w}m1", pairing) for w in (128, 64, 32))

    exhibits = {e.name: e for section in report.sections for e in section.exhibits}
    assert all(ours == papers for _, ours, papers in exhibits["design-space"].rows)
    *units, (_, *software) = exhibits["unit-cycles"].rows
    for variant, (_, *in_units) in zip(VARIANTS, units, strict=True):
        period = quoted("table4", variant, "clock-period")
        totals = [period * sum(parts) / 1000 for parts in zip(in_units, software, strict=True)]
        assert totals == pytest.approx([time(variant, p) for p in PAIRINGS], abs=1e-3)

    assert "kammler2009-figure6.svg" in {path.name for path in save_report(report, tmp_path)}
    assert max(map(len, repr(report).splitlines())) <= 100


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_platform_has_the_sizes_of_its_column_in_table_4(variant):
    units = asip_of(get_platform(f"asip-{variant}")).units
    sizes = units.multiplier_bits, units.multiplier_height, units.adder_bits, units.banks
    columns = "mul-width", "mul-height", "add-width", "memories"
    assert sizes == tuple(quoted("table4", variant, column) for column in columns)


def test_the_main_papers_table_5_has_our_simulated_rows():
    cells = reproduce("unterluggauer2014/table5", jobs=1)
    rows = cells[cells.row.str.startswith("kammler/") & (cells.column == "pairing")]
    assert list(rows.kind) == ["simulated"] * 3
    assert rows.ours.is_monotonic_increasing
    assert rows.note.str.contains("software cycles").all()
