"""Inversion in the prime field of a BN curve by Fermat's theorem, as firmware does it."""

from pairing_ref.program import Level, Wire, region


def _times(a: Wire, b: Wire) -> Wire:
    return (a * b).reduce()


@region("fp_power", Level.FP)
def _power(a: Wire, exponent: int) -> Wire:
    result = a
    for bit in f"{exponent:b}"[1:]:
        result = _times(result, result)
        if bit == "1":
            result = _times(result, a)
    return result


@region("fp_fermat_inverse", Level.FP)
def fermat_inverse(a: Wire, u: int, p: int) -> Wire:
    """Return a^(p − 2) = a^(36u⁴ + 36u³ + 24u² + 6u − 1).

    For u > 0 this is the chain in Appendix A.2 of Unterluggauer and Wenger. For u < 0 the chain
    would itself need an inverse, so the power is a plain one.
    """
    if u < 0:
        return _power(a, p - 2)
    a_6u_less_1 = _power(a, 6 * u - 1)
    a_6u2 = _power(_times(a_6u_less_1, a), u)
    a_12u2 = _times(a_6u2, a_6u2)
    a_24u2 = _times(a_12u2, a_12u2)
    a_36u3 = _power(_times(a_24u2, a_12u2), u)
    a_36u4 = _power(a_36u3, u)
    return _times(_times(a_6u_less_1, a_24u2), _times(a_36u3, a_36u4))
