import pytest

from pairing_ref import get_curve
from pairing_ref.errors import InputError
from tests.pairing_ref.support import SMALL_CURVES

SMALL = get_curve(SMALL_CURVES[0])


@pytest.mark.parametrize("name", ["bn254", "bn446", "bn638"])
def test_coordinates_and_squarings_agree_on_the_curves_of_grewal_et_al(name):
    curve = get_curve(name)
    p, q, expected = 5 * curve.g1, 7 * curve.g2, curve.gt**35
    for coordinates in "affine", "jacobian", "homogeneous":
        f = curve.miller_loop(p, q, coordinates=coordinates)
        assert curve.final_exponentiation(f, squaring="karabina") == expected
    theirs = curve.final_exponentiation(f, hard_part="grewal", squaring="karabina")
    assert theirs == expected**curve.fuentes_power


@pytest.mark.parametrize("name", SMALL_CURVES)
@pytest.mark.parametrize("kind", ["optimal_ate", "eta", "tate"])
def test_jacobian_lines_serve_both_groups_and_both_twists(name, kind):
    curve = get_curve(name)
    p, q = 3 * curve.g1, 5 * curve.g2
    f = curve.miller_loop(p, q, kind=kind, coordinates="jacobian")
    assert curve.final_exponentiation(f) == curve.pairing(p, q, kind=kind)


@pytest.mark.parametrize("name", SMALL_CURVES[:3])
@pytest.mark.parametrize("squaring", ["granger_scott", "karabina"])
def test_the_chain_of_devegili_et_al_is_the_exact_power(name, squaring):
    curve = get_curve(name)
    f = curve.fp12(1, 2, 3, 4, 5, 6)
    power = curve.final_exponentiation(f, hard_part="devegili", squaring=squaring)
    assert power == f ** ((curve.p**12 - 1) // curve.n)


def test_karabina_gives_way_where_it_cannot_decompress():
    assert SMALL.final_exponentiation(SMALL.fp12(7), squaring="karabina") == 1


def test_a_bn_chain_is_refused_on_another_family():
    with pytest.raises(InputError, match="BN curves only"):
        get_curve("bls12:u=0x76").programs.final_exponentiation("devegili")
