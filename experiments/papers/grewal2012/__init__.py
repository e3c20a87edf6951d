"""Grewal et al.: affine against projective coordinates, by operation counts and on ARM."""

from experiments.papers.grewal2012 import break_even, counts, text
from experiments.papers.grewal2012.source import NAME
from experiments.reproduction.paper import Layout, Paper, Table

__all__ = ["PAPER"]

PAPER = Paper(
    NAME,
    "Grewal et al., Efficient Implementation of Bilinear Pairings on ARM Processors, SAC 2012",
    (
        Table("curve-arithmetic", "The steps of a Miller loop", counts.steps, Layout.GRID),
        Table("operation-counts", "The optimal ate pairing", counts.pairings, Layout.GRID),
        Table("timings", "Times on ARM", layout=Layout.PLAIN),
        Table("inversion-ratio", "Affine or projective?", break_even.verdicts, Layout.PLAIN),
        Table("text", "In the text: the hard part, lazy reduction, break-even", text.text),
    ),
)
