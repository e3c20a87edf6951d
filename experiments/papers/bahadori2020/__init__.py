"""Bahadori and Järvinen: a microcoded pairing processor in an FPGA."""

from experiments.papers.bahadori2020 import estimates, performance, schedule, text
from experiments.reproduction.paper import Layout, Paper, Table

PAPER = Paper(
    "bahadori2020",
    "Bahadori and Järvinen, Compact and Programmable yet High-Performance SoC Architecture for"
    " Cryptographic Pairings, 2020",
    (
        Table("table1", "Table I: resources", layout=Layout.PLAIN),
        Table("table2", "Table II: cycles of each step", performance.table2),
        Table("table3", "Table III: a pairing on three devices", performance.table3),
        Table("table4", "Table IV: other implementations"),
        Table("table5", "Table V: six pairings, estimated", estimates.table5, Layout.COLUMNS),
        Table("figure5", "Figure 5: how the units are scheduled", schedule.figure5),
        Table("text", "Figures in the text", text.text),
    ),
)
