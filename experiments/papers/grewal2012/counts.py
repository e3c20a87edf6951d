"""The two tables of operation counts, from the oracle's field programs."""

from collections import Counter
from collections.abc import Iterator

from experiments.papers.grewal2012.source import final_exponentiation, keys, miller_loop
from experiments.published import Key
from experiments.reproduction.cells import Cause, Finding, Kind, Tolerance
from experiments.reproduction.lab import Lab
from pairing_ref.formulas.costs import cost_in_fp2

_OPERATIONS = {
    "fp2-mul": "fp2_mul",
    "fp2-mul-unreduced": "fp2_mul",
    "fp2-sqr": "fp2_square",
    "fp2-sqr-unreduced": "fp2_square",
    "fp2-red": "fp2_reduce",
    "fp2-inv": "fp2_invert",
    "fp2-add": "fp2_add",
    "fp-mul": "fp_mul",
    "fp-add": "fp_add",
}
_STEPS = {"doubling": "double_step", "addition": "add_step"}
_COORDINATES = {"miller-projective": "homogeneous", "miller-affine": "affine"}

_TOLERANCE = Tolerance(0.05)
_ADDITIONS = (
    "No tolerance: the slides do not define an addition. Ours is a sum, difference or negation of "
    "either width, and a small multiple counts as the additions that make it."
)
_UNDEFINED = {
    "fp2_add": _ADDITIONS,
    "fp_add": _ADDITIONS,
    "fp2_reduce": "No tolerance: the slides do not say where the point formulas reduce.",
}

_FROBENIUS = (
    "All are products with Frobenius constants. Our two p²-maps take 8 each, since one constant is "
    "−1, and BN254's p-map takes 4. Three p²-maps at 10 each would give the slide's 30."
)
_FOURTH_DIGIT = (
    "This u has a fourth non-zero digit, so each of three powers takes one more Fp12 product (18) "
    "and decompression (6): 72 above BN446's 386. The slide adds 50, less than the products alone."
)
_CAUSES = {
    ("bn254/final-exp", "fp-mul"): Cause(_FROBENIUS, 20),
    ("bn446/final-exp", "fp-mul"): Cause(_FROBENIUS, 16),
    ("bn638/final-exp", "fp-mul"): Cause(_FROBENIUS, 16),
    ("bn638/final-exp", "fp2-mul-unreduced"): Cause(_FOURTH_DIGIT, 458),
}


def steps(_lab: Lab) -> Iterator[Finding]:
    """A step moves the point and evaluates its line. The slide names no curve; this is BN254."""
    for key in keys("curve-arithmetic"):
        coordinates, step = key.row.split("/")
        loop = miller_loop("bn254", coordinates)
        cost = cost_in_fp2(loop.callee(_STEPS[step])) + cost_in_fp2(loop.callee("evaluate_line"))
        yield _counted(key, cost)


def pairings(_lab: Lab) -> Iterator[Finding]:
    for key in keys("operation-counts"):
        curve, part = key.row.split("/")
        if part in _COORDINATES:
            yield _counted(key, cost_in_fp2(miller_loop(curve, _COORDINATES[part])))
        else:
            yield _counted(key, cost_in_fp2(final_exponentiation(curve)))


def _counted(key: Key, cost: Counter[str]) -> Finding:
    operation = _OPERATIONS[key.column]
    return Finding(
        key.row,
        key.column,
        cost[operation],
        Kind.COUNTED,
        None if operation in _UNDEFINED else _TOLERANCE,
        note=_UNDEFINED.get(operation, ""),
        cause=_CAUSES.get((key.row, key.column)),
    )
