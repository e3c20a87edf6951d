"""The Tate pairing on y² + y = x³ + x + 1, written once for the oracle and for the controller.

It never branches on a value. Loops go through `repeat`, so that a controller can keep them rolled.
The slides of Van Herrewege give no algorithm: this one is a reconstruction.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from pairing_ref.binary.field import DEGREE
from pairing_ref.binary.tower import F, Quadratic, Quartic

_MIDDLE_BIT = (DEGREE + 1) // 2
ORDER = 2**DEGREE + 2**_MIDDLE_BIT + 1

Step: TypeAlias = Callable[..., tuple[F, ...]]
Repeat: TypeAlias = Callable[[int, Step[F], tuple[F, ...]], tuple[F, ...]]


def iterate(times: int, step: Step[F], state: tuple[F, ...]) -> tuple[F, ...]:
    """The `Repeat` that simply runs the loop."""
    for _ in range(times):
        state = step(*state)
    return state


def tate(x_p: F, y_p: F, x_q: F, y_q: F, repeat: Repeat[F]) -> Quartic[F]:
    """Return f_{l,P}(ψ(Q))^((q⁴ − 1)/l), where l is `ORDER` and ψ(x, y) = (x+s+1, y+s·x+t)."""
    return _final_exponentiation(_miller_loop(x_p, y_p, x_q, y_q, repeat), repeat)


def invert(a: F, repeat: Repeat[F]) -> F:
    """Return a^(q − 2) in 162 squarings and 9 products (Itoh and Tsujii)."""
    power, ones = a, 1  # The power's exponent is 2^ones − 1.
    for bit in f"{DEGREE - 1:b}"[1:]:
        (shifted,) = repeat(ones, lambda x: (x.square(),), (power,))
        power, ones = shifted * power, 2 * ones
        if bit == "1":
            power, ones = power.square() * a, ones + 1
    return power.square()


def _miller_loop(x_p: F, y_p: F, x_q: F, y_q: F, repeat: Repeat[F]) -> Quartic[F]:
    """Vertical lines lie in GF(q²) and are left out; the chord of the last bit is one of them."""

    def line(slope: F, x: F, y: F) -> Quadratic[F]:
        """Return the line through (x, y) at ψ(Q), less its term t."""
        return Quadratic(slope * (x_q + x).plus_one() + y_q + y, slope + x_q)

    def double(x: F, y: F, *f: F) -> tuple[F, ...]:
        slope = x.square().plus_one()
        tangent = line(slope, x, y)
        new_x = slope.square()
        new_y = (slope * (x + new_x) + y).plus_one()
        return new_x, new_y, *Quartic.of(*f).square().times_line(tangent).coefficients

    def add(x: F, y: F, *f: F) -> tuple[F, ...]:
        slope = invert(x + x_p, repeat) * (y + y_p)
        chord = line(slope, x_p, y_p)
        new_x = slope.square() + x + x_p
        new_y = (slope * (x_p + new_x) + y_p).plus_one()
        return new_x, new_y, *Quartic.of(*f).times_line(chord).coefficients

    start = (x_p, y_p, *(x_p.constant(bit) for bit in (1, 0, 0, 0)))
    middle = add(*repeat(DEGREE - _MIDDLE_BIT, double, start))
    _, _, *f = repeat(_MIDDLE_BIT, double, middle)
    return Quartic.of(*f)


def _final_exponentiation(f: Quartic[F], repeat: Repeat[F]) -> Quartic[F]:
    """Return f^((q² − 1)(q + 1 − 2⁸²)). After the first factor, conjugation inverts."""
    scale = f.norm().inverse(partial(invert, repeat=repeat))
    numerator = f.conjugate().square()
    g = Quartic(numerator.c0 * scale, numerator.c1 * scale)
    g_2_82 = repeat(_MIDDLE_BIT, lambda *h: Quartic.of(*h).square().coefficients, g.coefficients)
    return Quartic.of(*g_2_82).conjugate() * g * g.frobenius()
