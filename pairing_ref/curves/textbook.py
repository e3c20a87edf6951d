"""The pairings as their definitions state them: slow, and short enough to check by eye.

Both points move to the curve over Fp12. There is no twist arithmetic, no sparse product, no
signed digit and no addition chain here, and vertical lines are kept.
"""

from pairing_ref.curves.pairing_curve import PairingCurve
from pairing_ref.curves.points import Group, Point
from pairing_ref.fields import Fp, Fp2, Fp12


def optimal_ate(curve: PairingCurve, p: Point[Fp], q: Point[Fp2]) -> Fp12:
    """Return the reduced optimal ate pairing of two finite points."""
    at, base = untwist(curve, p, q)
    if curve.family == "BLS12":
        return final_power(curve, miller_function(curve.u, base, at))
    length = 6 * curve.u + 2
    t, q1, q2 = length * base, frobenius(base), -frobenius(frobenius(base))
    f = miller_function(length, base, at) * line(t, q1, at) * line(t + q1, q2, at)
    return final_power(curve, f)


def untwist(curve: PairingCurve, p: Point[Fp], q: Point[Fp2]) -> tuple[Point[Fp12], Point[Fp12]]:
    """Return P and Q as points of y² = x³ + b over Fp12."""
    over_fp12 = Group("E", curve.fp12.zero, curve.fp12(curve.b), curve.n)
    z = curve.fp12(0, 1, 0, 0, 0, 0) ** (1 if curve.twist == "D" else -1)
    return over_fp12(p.x, p.y), over_fp12(z**2 * q.x, z**3 * q.y)


def miller_function(s: int, base: Point[Fp12], at: Point[Fp12]) -> Fp12:
    """Return the value at `at` of the function with divisor s(base) − ([s]base) − (s − 1)(∞)."""
    f, t = at.x.field.one, base
    for bit in f"{abs(s):b}"[1:]:
        f, t = f * f * line(t, t, at) / vertical(t + t, at), t + t
        if bit == "1":
            f, t = f * line(t, base, at) / vertical(t + base, at), t + base
    return f if s > 0 else (f * vertical(t, at)).inverse()


def line(a: Point[Fp12], b: Point[Fp12], at: Point[Fp12]) -> Fp12:
    slope = a.slope(b)
    return vertical(a, at) if slope is None else at.y - a.y - slope * (at.x - a.x)


def vertical(a: Point[Fp12], at: Point[Fp12]) -> Fp12:
    return at.x.field.one if a.is_infinity else at.x - a.x


def frobenius(a: Point[Fp12]) -> Point[Fp12]:
    p = a.x.field.p
    return a.group(a.x**p, a.y**p)


def final_power(curve: PairingCurve, f: Fp12) -> Fp12:
    exponent: int = (curve.p**12 - 1) // curve.n
    return f**exponent
