"""Ethereum's precompiled contracts on alt_bn128 (EIP-196 and EIP-197).

Where a contract call would fail, these raise `InputError`.
"""

from typing import Any

from pairing_ref.curves.catalogue import get_curve
from pairing_ref.curves.points import Group, Point
from pairing_ref.errors import InputError
from pairing_ref.interop.codec import Codec

__all__ = ["add", "mul", "pairing"]

PAIR_BYTES = 192


def _point(group: Group[Any], data: bytes) -> Point[Any]:
    return Codec("evm", get_curve("alt_bn128")).decode_point(group, data)


def encode(point: Point[Any]) -> bytes:
    return Codec("evm", get_curve("alt_bn128")).encode(point)


def add(data: bytes) -> bytes:
    """Return the sum of two points of G1. The input is cut or zero-padded to 128 bytes."""
    g1, data = get_curve("alt_bn128").G1, data.ljust(128, b"\0")
    return encode(_point(g1, data[:64]) + _point(g1, data[64:128]))


def mul(data: bytes) -> bytes:
    """Return a G1 point times any 256-bit scalar. The input is cut or zero-padded to 96 bytes."""
    g1, data = get_curve("alt_bn128").G1, data.ljust(96, b"\0")
    return encode(int.from_bytes(data[64:96]) * _point(g1, data[:64]))


def pairing(data: bytes) -> bytes:
    """Return the word 1 if the product of the pairings of the pairs is 1, and otherwise 0."""
    if len(data) % PAIR_BYTES:
        raise InputError(f"the input has {len(data)} bytes, which is no multiple of {PAIR_BYTES}")
    curve = get_curve("alt_bn128")
    chunks = (data[k : k + PAIR_BYTES] for k in range(0, len(data), PAIR_BYTES))
    pairs = [(_point(curve.G1, chunk[:64]), _point(curve.G2, chunk[64:])) for chunk in chunks]
    return int(curve.pairing_product(pairs) == 1).to_bytes(32)
