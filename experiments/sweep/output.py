"""A sweep's table as CSV, JSON or text."""

import json
from typing import Any

import pandas as pd

from experiments.reports.data import csv_text

FORMAT_VERSION = 1
_SAID_ONCE = ("curve", "operation", "firmware", "core", "compiler", "wait", "toolchain", "engine")


def as_csv(table: pd.DataFrame) -> str:
    return csv_text([*table.columns, "version"], (row.values() for row in _records(table)))


def as_json(table: pd.DataFrame) -> str:
    return json.dumps(_records(table), indent=2) + "\n"


def as_text(table: pd.DataFrame) -> str:
    """Return aligned columns, and below them what is the same in every row. Errors are left out."""
    same = {name: table[name].dropna().unique() for name in _SAID_ONCE if name in table}
    same = {name: values for name, values in same.items() if len(values) <= 1}
    hidden = {*same, "host_seconds", "error"}
    names = ["platform", *(c for c in table.loc[:, "curve":] if c not in hidden)]
    columns, rows = [], _records(table)
    for name in map(str, names):
        cells = [name.replace("_utilisation", " busy"), *(_cell(name, row[name]) for row in rows)]
        align = str.rjust if pd.api.types.is_numeric_dtype(table[name]) else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    facts = ", ".join(f"{name} {values[0]}" for name, values in same.items() if len(values))
    return "\n".join([*lines, "", facts, ""])


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = json.loads(table.to_json(orient="records", default_handler=str))
    return [row | {"version": FORMAT_VERSION} for row in rows]


def _cell(name: str, value: object) -> str:
    if value is None:
        return "failed" if name == "cycles" else ""
    if name.endswith("_utilisation"):
        return f"{value:.1%}"
    return f"{value:,}" if isinstance(value, int) else str(value)
