import pytest

from pairing_ref import get_curve
from pairing_ref.errors import InputError
from tests.pairing_ref.support import SMALL_CURVES

DSD, SMALL = get_curve("bn256-dsd"), get_curve(SMALL_CURVES[0])


@pytest.mark.parametrize("name", SMALL_CURVES)
@pytest.mark.parametrize("kind", ["eta", "tate"])
def test_a_compressed_pairing_decompresses_to_the_plain_one(name, kind):
    curve = get_curve(name)
    p, q = 3 * curve.g1, 5 * curve.g2
    assert curve.pairing(p, q, kind=f"compressed_{kind}") == curve.pairing(p, q, kind=kind) != 1


@pytest.mark.parametrize("kind", ["eta", "tate"])
def test_the_programs_of_kammler_et_al_never_invert_and_give_the_pairing(kind):
    program = DSD.programs.pairing(f"compressed_{kind}", "jacobian", "devegili")
    assert program.count()["fp_invert"] == 0
    compressed = program.replay(DSD.g1.to_ints() + DSD.g2.to_ints(), DSD.p)
    value = DSD.programs.decompression().replay(compressed, DSD.p)
    assert value == list(DSD.pairing(DSD.g1, DSD.g2, kind=kind).to_ints())


def test_the_compressed_form_is_that_of_naehrig_barreto_and_schwabe():
    b0, b1, d = SMALL.compressed_pairing(SMALL.g1, SMALL.g2)
    x0, x1, xi = b0 / d, b1 / d, SMALL.fp2(SMALL.xi)
    x = SMALL.fp12(x0, 0, x1, 0, (3 * x0**2 + xi) / (3 * xi * x1), 0)
    sigma = SMALL.fp12(0, 0, 0, 1, 0, 0)
    eta = SMALL.pairing(SMALL.g1, SMALL.g2, kind="eta")
    assert (x - sigma) / (x + sigma) == SMALL.decompress(x0, x1) == eta


def test_infinity_and_products_work_compressed():
    assert SMALL.compressed_pairing(SMALL.G1.infinity, SMALL.g2).d == 0
    assert SMALL.pairing(SMALL.g1, SMALL.G2.infinity, kind="compressed-tate") == 1
    pairs = [(2 * SMALL.g1, SMALL.g2), (-SMALL.g1, 2 * SMALL.g2)]
    assert SMALL.pairing_product(pairs, kind="compressed_eta") == 1


def test_what_has_no_compressed_form_is_refused():
    with pytest.raises(InputError, match="neither compressed_eta"):
        SMALL.compressed_pairing(SMALL.g1, SMALL.g2, kind="ate")
    with pytest.raises(InputError, match="use compressed_pairing"):
        SMALL.miller_loop(SMALL.g1, SMALL.g2, kind="compressed_eta")
    with pytest.raises(InputError, match="b1 = 0"):
        SMALL.decompress(SMALL.fp2.one, SMALL.fp2.zero)
    with pytest.raises(InputError, match="not Karabina's"):
        SMALL.programs.pairing("compressed_eta", squaring="karabina")
