"""Table 1: the Fp operations of the six pairings, counted in their field programs."""

from collections.abc import Iterator

from experiments.reproduction.cells import EXACT, Finding, Kind, Tolerance
from experiments.reproduction.lab import Lab
from firmware_loader.jacobian import PAIRINGS
from pairing_ref import get_curve
from pairing_ref.formulas.costs import cost_in_fp

_PRODUCTS = Tolerance(0.15, one_sided=True)  # The paper's formulas are unknown: fewer is fine.

_FORMULAS = (
    "Jacobian lines and the Devegili–Scott–Dahab hard part, with signed digits, Karatsuba's "
    "products and squarings made for the cyclotomic subgroup. A square counts as a product."
)
_ADDITIONS = (
    "Sums, differences and negations; a small multiple counts as the additions that make it."
)
_ONE_INVERSION = "Our only inversion is in the easy part: after it, a conjugation inverts."


def table1(_lab: Lab) -> Iterator[Finding]:
    programs = get_curve("bn256-dsd").programs
    for pairing in PAIRINGS:
        cost = cost_in_fp(programs.pairing(pairing, "jacobian", "devegili"))
        yield Finding(pairing, "fp-mul", cost["fp_mul"], Kind.COUNTED, _PRODUCTS, note=_FORMULAS)
        yield Finding(pairing, "fp-add", cost["fp_add"], Kind.COUNTED, note=_ADDITIONS)
        if pairing.startswith("compressed"):
            yield Finding(pairing, "fp-inv", cost["fp_invert"], Kind.COUNTED, EXACT)
        else:
            at_most = Tolerance(one_sided=True)
            yield Finding(
                pairing, "fp-inv", cost["fp_invert"], Kind.COUNTED, at_most, note=_ONE_INVERSION
            )
