from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairing_ref import InvalidPointError
from pairing_ref.binary import SS163, BinaryPoint, Gf163, Quartic
from pairing_ref.binary.field import MODULUS
from pairing_ref.binary.tate import invert, iterate
from pairing_ref.errors import InputError

Q = 2**163
ZERO, ONE = Gf163(0), Gf163(1)
UNIT = Quartic.of(ONE, ZERO, ZERO, ZERO)
elements = st.integers(0, Q - 1).map(Gf163)
quartics = st.builds(Quartic.of, elements, elements, elements, elements)


@pytest.fixture(scope="module")
def points():
    rng = Random(163)
    return [SS163.random_point(rng) for _ in range(3)]


@pytest.fixture(scope="module")
def pari():
    return pytest.importorskip("cypari2").Pari(size=2**27)


def in_pari(z, element):
    return sum((z**k for k in range(163) if element.bits >> k & 1), 0 * z)


def schoolbook_product(a, b):
    product = 0
    for k in reversed(range(163)):
        product = product << 1 ^ (b if a >> k & 1 else 0)
        product = min(product, product ^ MODULUS)
    return product


@given(elements, elements)
def test_products_are_those_of_polynomials(a, b):
    assert (a * b).bits == schoolbook_product(a.bits, b.bits)


def test_the_densest_product_does_not_carry():
    assert Gf163(Q - 1).square().bits == schoolbook_product(Q - 1, Q - 1)


@given(elements.filter(bool))
def test_euclid_and_itoh_tsujii_both_invert(a):
    assert a * a.inverse() == ONE
    assert invert(a, iterate) == a.inverse()


@given(quartics, quartics)
def test_the_towers_shortcuts_equal_its_product(f, g):
    assert f.square() == f * f
    assert f.times_line(g.c0) == f * Quartic.of(g.c0.c0, g.c0.c1, ONE, ZERO)
    assert f * f.conjugate() == Quartic.of(f.norm().c0, f.norm().c1, ZERO, ZERO)


def test_frobenius_and_conjugation_are_powers():
    f = Quartic.of(*(Gf163(Random(k).getrandbits(163)) for k in range(4)))
    assert f.frobenius() == f**Q
    assert f.conjugate() == f.frobenius().frobenius()


def test_the_group_has_the_stated_order(points):
    for point in SS163.generator, points[0]:
        assert point != SS163.infinity
        assert SS163.n * point == SS163.infinity
    assert -3 * points[0] + 4 * points[0] == points[0]


def test_the_pairing_is_bilinear_symmetric_and_of_order_n(points):
    p, q, r = points
    e = SS163.pairing(p, q)
    assert SS163.pairing(p + r, q) == e * SS163.pairing(r, q)
    assert SS163.pairing(12345 * p, 6789 * q) == e ** (12345 * 6789)
    assert SS163.pairing(q, p) == e
    assert e != UNIT
    assert e**SS163.n == UNIT
    assert SS163.pairing(p, p) != UNIT
    assert SS163.pairing(p, SS163.infinity) == UNIT


def test_the_pairing_is_paris_tate_pairing(points, pari):
    """PARI has GF(2^652) in a basis of its own, in which it finds our z, s and t."""
    big = pari.ffgen(pari.ffinit(2, 652), "g")
    small = pari.ffgen(pari("Mod(1, 2) * (x^163 + x^7 + x^6 + x^3 + 1)"), "z")
    z = pari.ffmap(pari.ffembed(small, big), small)
    s = pari.polrootsmod(pari.Pol([big**0, big**0, big**0]))[0]
    t = pari.polrootsmod(pari.Pol([big**0, big**0, s]))[0]
    curve = pari.ellinit([0, 0, 1, 1, 1], big)
    (x_p, y_p), (x_q, y_q) = ([in_pari(z, c) for c in point.xy] for point in points[:2])
    distorted = [x_q + s + 1, y_q + s * x_q + t]
    assert pari.ellisoncurve(curve, distorted)

    expected = pari.elltatepairing(curve, [x_p, y_p], distorted, SS163.n) ** ((Q**4 - 1) // SS163.n)
    c1, cs, ct, cst = (in_pari(z, c) for c in SS163.pairing(*points[:2]).coefficients)
    assert c1 + cs * s + ct * t + cst * s * t == expected


def test_bad_values_are_refused():
    with pytest.raises(InvalidPointError):
        BinaryPoint((ZERO, ZERO))
    for bits in Q, -1, "1":
        with pytest.raises(InputError, match="163 bits"):
            Gf163(bits)
    with pytest.raises(ZeroDivisionError):
        ZERO.inverse()
    with pytest.raises(InputError, match="two of its points"):
        SS163.pairing(SS163.generator, 5)
