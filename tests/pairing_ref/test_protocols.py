"""The protocols work for their owners, and for nobody else."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairing_ref import InvalidPointError, get_curve
from pairing_ref.errors import InputError
from pairing_ref.protocols import (
    Groups,
    GroupSignature,
    IdentityKem,
    LeakageResilientKem,
    ShortSignature,
)

BN = get_curve("bn158")
OFF_CURVE = BN.G1(1, 1, check=False)
few = settings(max_examples=5)


def make(scheme, curve=BN, seed=0):
    return scheme(Groups(curve), Random(seed))


@pytest.fixture(scope="module")
def club():
    scheme = make(GroupSignature)
    public, secrets = scheme.generate_keys()
    return scheme, public, secrets, [scheme.join(public, secrets.issuer) for _ in range(2)]


def test_the_groups_pair_as_the_firmware_does_and_count_it():
    groups = Groups("bn158")
    p, q = groups.combine((2, BN.g1), (3, BN.g1)), groups.multiply(-1, BN.g2)
    assert groups.pairing(p, q) == BN.gt ** (-5 * BN.fuentes_power)
    assert groups.pairing_product((p, q), (p, BN.g2)) == 1
    assert groups.counts == {
        "g1-mul": 2, "g1-add": 1, "g2-mul": 1, "pairing": 1, "pairing-product": 1,
    }  # fmt: skip


@pytest.mark.parametrize("curve", ["bn158", "bn254", "bls12-381"])
@few
@given(message=st.binary(), seed=st.integers())
def test_a_short_signature_verifies_for_its_message_alone(curve, message, seed):
    scheme = make(ShortSignature, curve, seed)
    public, secret = scheme.generate_keys()
    signature = scheme.sign(secret, message)
    assert scheme.verify(public, message, signature)
    assert not scheme.verify(public, message + b"\0", signature)


def test_forged_short_signatures_fail():
    scheme = make(ShortSignature)
    (public, secret), (_, stranger) = scheme.generate_keys(), scheme.generate_keys()
    good = scheme.sign(secret, b"m")
    forgeries = [scheme.sign(stranger, b"m")]
    forgeries += [good._replace(r=r) for r in (good.r + 1, good.r + BN.n, good.r - BN.n, 0)]
    forgeries += [good._replace(sigma=s) for s in (-good.sigma, BN.G1.infinity, OFF_CURVE, BN.g2)]
    assert not any(scheme.verify(public, b"m", forgery) for forgery in forgeries)


def test_a_message_must_be_bytes():
    scheme = make(ShortSignature)
    with pytest.raises(InputError, match="bytes, not str"):
        scheme.sign(scheme.generate_keys()[1], "text")


def test_schemes_without_a_seed_never_repeat_a_key():
    assert ShortSignature(Groups(BN)).generate_keys() != ShortSignature(Groups(BN)).generate_keys()


@few
@given(identity=st.binary(), seed=st.integers())
def test_only_the_named_identity_recovers_the_session_key(identity, seed):
    kem = make(IdentityKem, seed=seed)
    (public, master), (_, other_master) = kem.generate_keys(), kem.generate_keys()
    ciphertext, session = kem.encapsulate(public, identity)
    key = kem.extract(master, identity)
    assert kem.decapsulate(key, ciphertext) == session
    assert kem.decapsulate(kem.extract(master, identity + b"!"), ciphertext) != session
    assert kem.decapsulate(kem.extract(other_master, identity), ciphertext) != session
    assert kem.decapsulate(key, ciphertext._replace(c1=BN.g1)) != session
    with pytest.raises(InvalidPointError, match="ciphertext"):
        kem.decapsulate(key, ciphertext._replace(c0=OFF_CURVE))


def test_decapsulation_changes_both_shares_and_keeps_their_sum():
    kem = make(LeakageResilientKem)
    (public, secret), (_, stranger) = kem.generate_keys(), kem.generate_keys()
    for _ in range(3):
        before = replace(secret)
        ciphertext, session = kem.encapsulate(public)
        assert kem.decapsulate(secret, ciphertext) == session
        assert kem.decapsulate(stranger, ciphertext) != session
        assert {secret.first, secret.second}.isdisjoint({before.first, before.second})
        assert secret.first + secret.second == before.first + before.second


@pytest.mark.parametrize("ciphertext", [BN.G2.infinity, next(BN.G2.curve_points()), BN.g1])
def test_a_ciphertext_outside_g2_never_meets_the_secret(ciphertext):
    kem = make(LeakageResilientKem)
    _, secret = kem.generate_keys()
    kem.groups.reset()
    with pytest.raises(InvalidPointError, match="ciphertext"):
        kem.decapsulate(secret, ciphertext)
    assert not kem.groups.counts


def test_a_group_signature_verifies_and_opens_to_its_signer(club):
    scheme, public, secrets, members = club
    for member in members:
        signature = scheme.sign(public, member, b"m")
        assert scheme.verify(public, b"m", signature)
        assert not scheme.verify(public, b"n", signature)
        assert scheme.open(secrets.opener, signature) == member.certificate
        assert scheme.open(secrets.issuer, signature) != member.certificate


def test_only_the_linking_key_links_and_only_one_members_signatures(club):
    scheme, public, secrets, (alice, bob) = club
    first, second, other = (scheme.sign(public, key, b"m") for key in (alice, alice, bob))
    assert set(first.disguise).isdisjoint(second.disguise)
    assert scheme.link(secrets.linker, first, second)
    assert not scheme.link(secrets.linker, first, other)
    assert not scheme.link(public.h, first, second)


def test_no_part_of_a_group_signature_can_be_changed(club):
    scheme, public, _, (alice, _) = club
    good = scheme.sign(public, alice, b"m")
    forgeries = [good._replace(challenge=c) for c in (good.challenge + 1, 0)]
    for name, value in good.responses._asdict().items():
        changed = (good.responses._replace(**{name: value + step}) for step in (1, BN.n))
        forgeries += [good._replace(responses=responses) for responses in changed]
    for name, point in good.disguise._asdict().items():
        points = (point + BN.g1, BN.G1.infinity, OFF_CURVE)
        forgeries += [good._replace(disguise=good.disguise._replace(**{name: p})) for p in points]
    assert not any(scheme.verify(public, b"m", forgery) for forgery in forgeries)


def test_only_a_whole_issued_key_signs_for_the_group(club):
    scheme, public, secrets, (alice, bob) = club
    impostors = [alice._replace(**{name: part}) for name, part in bob._asdict().items()]
    impostors.append(scheme.join(public, secrets.issuer + 1))
    for key in impostors:
        assert not scheme.verify(public, b"m", scheme.sign(public, key, b"m"))
    assert not scheme.verify(scheme.generate_keys()[0], b"m", scheme.sign(public, alice, b"m"))
