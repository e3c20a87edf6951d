"""Van Herrewege: a compact core for the Tate pairing over GF(2^163)."""

from experiments.papers.vanherrewege2009 import runtime
from experiments.reproduction.paper import Layout, Paper, Table

PAPER = Paper(
    "vanherrewege2009",
    "Van Herrewege, Compact Implementations of Pairings, slides, 2009",
    (
        Table("cells", "Areas of standard cells", layout=Layout.PLAIN),
        Table("synthesis", "Synthesis of five variants"),
        Table("area-breakdown", "Area by component", layout=Layout.PLAIN),
        Table("runtime", "Cycles against the number of MALUs", runtime.scaling),
        Table("comparison", "Time and efficiency", runtime.comparison),
        Table("text", "The cycle formula, and other figures in the text", runtime.text),
    ),
)
