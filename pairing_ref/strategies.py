"""Hypothesis strategies for other people's test suites, biased to edge cases.

Importing this module needs the `hypothesis` package, which pairsim does not install.
"""

from hypothesis import strategies as st

from pairing_ref import edge_cases
from pairing_ref.curves.catalogue import Curve
from pairing_ref.curves.pairing_curve import PairingCurve
from pairing_ref.curves.points import Point
from pairing_ref.fields import Fp12
from pairing_ref.fields.base import E, Field

__all__ = ["field_elements", "gt_elements", "points", "scalars"]


def _below(bound: int, edges: list[int]) -> st.SearchStrategy[int]:
    # Hypothesis's own integers favour short values, so full-length ones are drawn as bytes.
    size = bound.bit_length() // 8 + 2
    uniform = st.binary(min_size=size, max_size=size).map(lambda b: int.from_bytes(b) % bound)
    return st.sampled_from(edges) | uniform


def field_elements(field: Field[E], *, nonzero: bool = False) -> st.SearchStrategy[E]:
    """Draw elements of a field such as `curve.fp` or `curve.fp12`."""
    coefficients = st.tuples(*[_below(field.p, edge_cases.residues(field.p))] * field.degree)
    drawn = st.sampled_from(edge_cases.elements(field)) | coefficients.map(field.from_ints)
    return drawn.filter(bool) if nonzero else drawn


def scalars(curve: Curve) -> st.SearchStrategy[int]:
    """Draw scalars as long as n at most. The edge cases include n and a few above it."""
    return _below(curve.n, edge_cases.scalars(curve.n))


def points(generator: Point[E]) -> st.SearchStrategy[Point[E]]:
    """Draw multiples of a generator such as `curve.g1`, infinity among them."""
    n = generator.group.order
    return _below(n, edge_cases.scalars(n)).map(lambda k: k * generator)


def gt_elements(curve: PairingCurve) -> st.SearchStrategy[Fp12]:
    """Draw elements of GT, 1 among them."""
    return scalars(curve).map(lambda k: curve.gt**k)
