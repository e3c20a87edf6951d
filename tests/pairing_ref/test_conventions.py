import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairing_ref import InvalidPointError, get_curve
from pairing_ref.errors import InputError
from pairing_ref.interop import CONVENTIONS, Codec, convert, evm, identify
from pairing_ref.montgomery import Montgomery
from tests.pairing_ref.support import integers

ETH = get_curve("alt_bn128")
CODECS = [
    Codec(convention, get_curve(name))
    for convention in CONVENTIONS.values()
    for name in convention.curves or ["alt_bn128"]
    if name in ("alt_bn128", "BLS12-381", "BN254")
]
each_codec = pytest.mark.parametrize(
    "codec", CODECS, ids=lambda c: f"{c.convention.name}-{c.curve.name}"
)
LIBRARY_OF_FILE = {
    "arkworks": "arkworks", "ffjavascript": "ffjavascript", "geth-cloudflare": "go-ethereum",
    "gnark": "gnark", "mcl-wasm": "mcl", "mclbn256": "mcl", "miracl-python": "miracl",
    "zkcrypto": "zkcrypto",
}  # fmt: skip


def test_every_outside_native_hex_decodes_and_encodes_again(vector_folder, outside_vectors):
    with_bytes = {f.stem for f in vector_folder.glob("*.json") if "native_hex" in f.read_text()}
    assert with_bytes == set(LIBRARY_OF_FILE)
    for file, library in LIBRARY_OF_FILE.items():
        for case in outside_vectors(file)["cases"]:
            curve = get_curve(case["curve"])
            codec = Codec(library, curve)
            assert codec.convention.power(curve) == integers(case["power"])
            for label, text in case["native_hex"].items():
                data = bytes.fromhex(text)
                if label == "gt":
                    value = codec.decode_gt(data)
                    assert value == curve.fp12(integers(case["expected"]))
                else:
                    group, key = (curve.G1, "P") if "1" in label else (curve.G2, "Q")
                    value = group(*integers(case[key]), check=False)
                    assert codec.unpack_point(group, data) == value.to_ints()
                assert codec.encode(value, compressed=label.endswith("c")) == data


@pytest.mark.parametrize("file", ["arkworks", "gnark", "geth-cloudflare", "mcl-wasm"])
def test_infinity_is_written_as_the_libraries_write_it(file, outside_vectors):
    for name, native in outside_vectors(file)["convention"]["native"].items():
        codec = Codec(LIBRARY_OF_FILE[file], get_curve(name))
        for key in native.keys() & {"inf", "infc"}:
            assert (
                codec.encode(codec.curve.G1.infinity, compressed=key == "infc").hex() == native[key]
            )


def test_outside_pairing_values_convert_and_are_identified(outside_vectors):
    gnark, arkworks, geth = (
        next(case for case in outside_vectors(file)["cases"] if case["curve"] == "alt_bn128")
        for file in ("gnark", "arkworks", "geth-cloudflare")
    )
    data = bytes.fromhex(gnark["native_hex"]["gt"])
    assert convert(data, ETH, "gnark", "arkworks").hex() == arkworks["native_hex"]["gt"]
    assert convert(data, ETH, "gnark", "geth").hex() == geth["native_hex"]["gt"]
    assert [match.libraries for match in identify(data, ETH).matches] == [["gnark"]]


@each_codec
def test_each_convention_is_identified_from_its_bytes(codec):
    curve, power = codec.curve, codec.convention.power(codec.curve)
    (match,) = identify(codec.encode(curve.gt ** (6 * power)), curve, 2, 3).matches
    assert match.power == power
    assert codec.convention.name in match.libraries


@settings(max_examples=150)
@given(st.sampled_from(CODECS), st.sampled_from(["g1", "g2"]), st.data())
def test_decoders_return_the_point_of_the_bytes_or_refuse(codec, generator, data):
    point = getattr(codec.curve, generator)
    compressed = data.draw(st.sampled_from(codec.formats)).compressed
    start = data.draw(st.sampled_from([point, point.group.infinity]))
    damaged = bytearray(codec.encode(start, compressed=compressed))
    damaged[data.draw(st.sampled_from([0, 1, 31, -1]))] ^= data.draw(
        st.sampled_from([1, 32, 64, 128, 192])
    )
    candidate = data.draw(st.just(bytes(damaged)) | st.binary(max_size=70))
    with contextlib.suppress(InputError):
        decoded = codec.decode_point(point.group, candidate)
        assert candidate in [codec.encode(decoded, compressed=f.compressed) for f in codec.formats]
    with pytest.raises(InputError):
        codec.decode_gt(candidate.ljust(12 * codec.width, b"\1"))


def test_equal_bytes_can_mean_opposite_points():
    arkworks, mcl = Codec("arkworks", ETH), Codec("mcl", ETH)
    points = [k * ETH.g1 for k in range(1, 17)]
    misread = [mcl.decode_point(ETH.G1, arkworks.encode(p, compressed=True)) for p in points]
    assert any(theirs == -ours for theirs, ours in zip(misread, points, strict=True))


def test_flags_need_spare_bits():
    tpm = get_curve("bn_p256")
    with pytest.raises(InputError, match="no room"):
        Codec("mcl", tpm).encode(tpm.g1)


class TestEvm:
    G1, G2 = evm.encode(ETH.g1), evm.encode(ETH.g2)

    def test_short_input_is_padded_and_long_input_cut(self):
        assert evm.add(b"") == bytes(64)
        assert evm.add(self.G1) == self.G1
        assert evm.add(self.G1 * 3) == evm.mul(self.G1 + (ETH.n + 2).to_bytes(32) + b"rest")

    def test_the_pairing_check_tells_one_from_the_rest(self):
        assert evm.pairing(b"") == (1).to_bytes(32)
        assert evm.pairing(self.G1 + self.G2) == bytes(32)

    @pytest.mark.parametrize(
        ("contract", "data", "message"),
        [
            (evm.pairing, bytes(191), "no multiple of 192"),
            (evm.add, (1).to_bytes(32) * 2, "not on the curve"),
            (evm.mul, (ETH.p + 1).to_bytes(32) + (2).to_bytes(32), "not reduced"),
            (evm.pairing, bytes(64) + evm.encode(ETH.G2.lift(1)), "outside the subgroup"),
        ],
        ids=["length", "curve", "range", "subgroup"],
    )
    def test_the_error_rules_hold(self, contract, data, message):
        with pytest.raises(InputError, match=message):
            contract(data)


class TestInputsThatTripUsers:
    def test_swapped_halves_are_refused_with_the_remedy(self):
        with pytest.raises(InvalidPointError, match=r"swapping c0 and c1 .* gives a valid point"):
            Codec("evm", ETH).decode_point(ETH.G2, Codec("textbook", ETH).encode(ETH.g2))

    def test_a_twist_point_outside_g2_is_refused(self):
        with pytest.raises(InvalidPointError, match="outside the subgroup"):
            ETH.G2(1, ETH.G2.lift(1).y)

    def test_infinity_drops_one_pair_only(self):
        assert ETH.pairing_product([(ETH.G1.infinity, ETH.g2), (ETH.g1, ETH.g2)]) == ETH.gt != 1

    def test_a_miller_product_in_fp6_gives_one(self):
        product = ETH.miller_loop(ETH.g1, ETH.g2) * ETH.miller_loop(-ETH.g1, ETH.g2)
        assert not any(product.coefficients[1::2])
        assert ETH.pairing_product([(ETH.g1, ETH.g2), (-ETH.g1, ETH.g2)]) == 1

    def test_montgomery_form_is_named(self):
        with pytest.raises(InvalidPointError, match="Montgomery form"):
            ETH.G1(*map(Montgomery(ETH.p).encode, ETH.g1.to_ints()))

    def test_a_generator_that_curves_share_names_them_all(self):
        with pytest.raises(InvalidPointError, match="it lies on BN256-DSD and on alt_bn128"):
            get_curve("bn254").G1(1, 2)

    def test_the_other_bn254_is_named(self):
        nogami = get_curve("bn254")
        for here, there in (ETH, nogami), (nogami, ETH):
            for group, point in (here.G1, 5 * there.g1), (here.G2, there.g2):
                with pytest.raises(InvalidPointError, match=f"it lies on {there.name}"):
                    group.from_ints(point.to_ints())

    @each_codec
    def test_a_generator_its_negative_and_infinity_decode_to_themselves(self, codec):
        for generator in codec.curve.g1, codec.curve.g2:
            for point in generator, -generator, generator.group.infinity:
                for form in codec.formats:
                    data = codec.encode(point, compressed=form.compressed)
                    assert codec.unpack_point(point.group, data) == point.to_ints()
