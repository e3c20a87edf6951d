"""The paper's own figures, as inputs of ours."""

from experiments import published

NAME = "unterluggauer2014"


def quoted(table: str, row: str, column: str) -> float:
    return published.quoted(NAME, table, row, column)


def rows(table: str) -> list[str]:
    return list(dict.fromkeys(key.row for key in published.published(NAME) if key.table == table))


def milliseconds(cycles: float) -> float:
    """Return the time of `cycles` at the paper's clock."""
    return cycles / (1000 * quoted("text", "platform", "frequency"))
