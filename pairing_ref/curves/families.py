"""Families of curves y² = x³ + b with embedding degree 12, as polynomials in u."""

from collections.abc import Callable
from dataclasses import dataclass

from pairing_ref.formulas.final_exponentiation import HardPart, bls12_hard_part, bn_hard_part

Polynomial = Callable[[int], int]


@dataclass(frozen=True)
class Family:
    p: Polynomial
    n: Polynomial
    trace: Polynomial
    optimal_ate_length: Polynomial
    frobenius_chords: bool
    """Whether the optimal ate loop ends with the chords to π(Q) and −π²(Q)."""
    eta_length: Polynomial
    """A short number that is congruent modulo n to a power of p²."""
    hard_part: HardPart


FAMILIES = {
    "BN": Family(
        p=lambda u: 36 * u**4 + 36 * u**3 + 24 * u**2 + 6 * u + 1,
        n=lambda u: 36 * u**4 + 36 * u**3 + 18 * u**2 + 6 * u + 1,
        trace=lambda u: 6 * u**2 + 1,
        optimal_ate_length=lambda u: 6 * u + 2,
        frobenius_chords=True,
        eta_length=lambda u: 36 * u**3 + 18 * u**2 + 6 * u + 1,
        hard_part=bn_hard_part,
    ),
    "BLS12": Family(
        p=lambda u: (u - 1) ** 2 * (u**4 - u**2 + 1) // 3 + u,
        n=lambda u: u**4 - u**2 + 1,
        trace=lambda u: u + 1,
        optimal_ate_length=lambda u: u,
        frobenius_chords=False,
        eta_length=lambda u: u**2,
        hard_part=bls12_hard_part,
    ),
}
