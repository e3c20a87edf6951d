"""The main result, end to end, and the documents that repeat it."""

import re
from pathlib import Path

from experiments import reproduce
from experiments.reports.wording import number

ROOT = Path(__file__).parents[2]


def test_table_2_is_simulated_within_a_tenth_and_is_what_the_documents_say():
    """One test, so that parallel test processes do not each simulate the table."""
    table = reproduce("unterluggauer2014/table2", jobs=1)
    assert list(table.kind) == ["simulated"] * 54
    assert table.attrs["core"] == "ches2014"

    excess = table.ours / table.published - 1
    close = (excess <= 0.1) & (table.column.isin(["ram", "rom"]) | (excess >= -0.1))
    assert set(table.status[close]) == {"within tolerance"}
    assert set(table.status[~close]) <= {"explained"}

    page = (ROOT / "docs/unterluggauer2014.md").read_text(encoding="utf-8")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for cell in table.itertuples():
        ours = number(cell.ours if cell.unit == "kcycles" else int(cell.ours))
        pair = re.escape(f"| {ours} | {cell.published:,.0f} |")
        assert re.search(rf"^\| {cell.column} .*{pair}", page, re.MULTILINE), cell
        assert cell.column != "pairing" or re.search(pair, readme), cell
