"""The power (p¹² − 1)/n = (p⁶ − 1)(p² + 1) · d, where d = (p⁴ − p² + 1)/n is the hard part.

`pi[k]` is the Frobenius map x ↦ x^(p^k). Variables are named for their exponent.
"""

from collections.abc import Callable

from pairing_ref.formulas.fp12 import Fp12
from pairing_ref.formulas.tower import Frobenius
from pairing_ref.program import Level, region

Maps = tuple[Frobenius, ...]
HardPart = Callable[[Fp12, int, Maps], Fp12]


@region("easy_part", Level.PAIRING)
def easy_part(f: Fp12, pi: Maps) -> Fp12:
    """Return f^((p⁶ − 1)(p² + 1)), which lies in the cyclotomic subgroup."""
    unitary = f.conjugate() * f.invert()
    return unitary.frobenius(pi[2]) * unitary


@region("hard_part", Level.PAIRING)
def bn_hard_part(f: Fp12, u: int, pi: Maps) -> Fp12:
    """Return f^d on a BN curve, as y1·y2²·y6⁶·y12¹²·y18¹⁸·y30³⁰·y36³⁶ (Scott et al. 2009)."""
    f_u = f.cyclotomic_power(u)
    f_u2 = f_u.cyclotomic_power(u)
    f_u3 = f_u2.cyclotomic_power(u)
    y1 = f.frobenius(pi[1]) * f.frobenius(pi[2]) * f.frobenius(pi[3])
    y2 = f.conjugate()
    y6 = f_u2.frobenius(pi[2])
    y12 = f_u.frobenius(pi[1]).conjugate()
    y18 = (f_u * f_u2.frobenius(pi[1])).conjugate()
    y30 = f_u2.conjugate()
    y36 = (f_u3 * f_u3.frobenius(pi[1])).conjugate()
    shared = y36.cyclotomic_square() * y18 * y30
    sixth_root = (shared * y12 * y30).cyclotomic_square() * shared * y6
    cube_root = sixth_root.cyclotomic_square()
    return (cube_root * y2).cyclotomic_square() * cube_root * y1


@region("hard_part", Level.PAIRING)
def bls12_hard_part(f: Fp12, u: int, pi: Maps) -> Fp12:
    """Return f^d on a BLS12 curve, where d = h·(u + p)(u² + p² − 1) + 1 and h = (u − 1)²/3."""
    f_h = f.cyclotomic_power((u - 1) // 3).cyclotomic_power(u - 1)
    g = f_h.cyclotomic_power(u) * f_h.frobenius(pi[1])
    return g.cyclotomic_power(u).cyclotomic_power(u) * g.frobenius(pi[2]) * g.conjugate() * f


@region("hard_part", Level.PAIRING)
def fuentes_hard_part(f: Fp12, u: int, pi: Maps) -> Fp12:
    """Return f^(k·d) on a BN curve, with k = 2u(6u² + 3u + 1).

    This is Algorithm 1 of Unterluggauer and Wenger, with signed powers of u in place of its
    conditional conjugations.
    """
    f_2u = f.cyclotomic_power(u).cyclotomic_square()
    f_6u = f_2u.cyclotomic_square() * f_2u
    f_6u2 = f_6u.cyclotomic_power(u)
    f_12u3 = f_6u2.cyclotomic_square().cyclotomic_power(u)
    a = f_6u * f_6u2 * f_12u3
    b = a * (f_2u * f).conjugate()
    horner = ((b.frobenius(pi[1]) * a).frobenius(pi[1]) * b).frobenius(pi[1])
    return horner * (f * f.frobenius(pi[1]) * f_6u2) * a
