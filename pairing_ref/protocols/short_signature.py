"""Boneh and Boyen's short signature without random oracles (Journal of Cryptology, 2008)."""

from typing import NamedTuple

from pairing_ref.fields import Fp12
from pairing_ref.protocols.groups import G1, G2
from pairing_ref.protocols.scheme import Scheme, are_generators


class PublicKey(NamedTuple):
    u: G2  # x·g2
    v: G2  # y·g2
    z: Fp12  # e(g1, g2)


class SecretKey(NamedTuple):
    x: int
    y: int


class Signature(NamedTuple):
    sigma: G1  # g1 / (x + m + y·r), where m is the message's hash
    r: int


class ShortSignature(Scheme):
    """A signature of one point of G1 and one scalar."""

    name = "short-signature"

    def generate_keys(self) -> tuple[PublicKey, SecretKey]:
        groups, g1, g2 = self.groups, self.curve.g1, self.curve.g2
        x, y = self._random_scalar(), self._random_scalar()
        public = PublicKey(groups.multiply(x, g2), groups.multiply(y, g2), groups.pairing(g1, g2))
        return public, SecretKey(x, y)

    def sign(self, key: SecretKey, message: bytes) -> Signature:
        m, n = self._hash_to_scalar(message), self.curve.n
        while True:
            r = self._random_scalar()
            if divisor := (key.x + m + key.y * r) % n:
                return Signature(self.groups.multiply(pow(divisor, -1, n), self.curve.g1), r)

    def verify(self, key: PublicKey, message: bytes, signature: Signature) -> bool:
        groups, (sigma, r) = self.groups, signature
        if not (are_generators(self.curve.G1, sigma) and self._are_scalars(r)):
            return False
        offset = groups.combine((self._hash_to_scalar(message), self.curve.g2), (r, key.v))
        return groups.pairing(sigma, groups.add(key.u, offset)) == key.z
