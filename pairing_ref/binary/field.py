"""GF(q) = GF(2)[z]/(z¹⁶³ + z⁷ + z⁶ + z³ + 1), where q = 2¹⁶³."""

from dataclasses import dataclass

from pairing_ref.errors import InputError
from pairing_ref.fields import NotInvertibleError

DEGREE = 163
_LOW_TERMS = (7, 6, 3, 0)
MODULUS = sum(1 << exponent for exponent in (DEGREE, *_LOW_TERMS))


@dataclass(frozen=True, slots=True)
class Gf163:
    """Bit k of `bits` is the coefficient of z^k."""

    bits: int

    def __post_init__(self) -> None:
        if not isinstance(self.bits, int) or self.bits >> DEGREE:
            raise InputError(f"{self.bits!r:.80} is not an integer of at most {DEGREE} bits")

    def __repr__(self) -> str:
        return f"Gf163({self.bits:#x})"

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __add__(self, other: "Gf163") -> "Gf163":
        return Gf163(self.bits ^ other.bits)

    def __mul__(self, other: "Gf163") -> "Gf163":
        # With a byte for each coefficient, no sum in an integer product carries into the next.
        sums = (_spread(self.bits) * _spread(other.bits)).to_bytes(2 * DEGREE)
        product = int(sums.translate(_PARITY_DIGITS), 2)
        while high := product >> DEGREE:
            product ^= high << DEGREE
            for exponent in _LOW_TERMS:
                product ^= high << exponent
        return Gf163(product)

    def square(self) -> "Gf163":
        return self * self

    def plus_one(self) -> "Gf163":
        return Gf163(self.bits ^ 1)

    def constant(self, bit: int) -> "Gf163":
        """Return 0 or 1, as the formulas ask of any value that they run on."""
        return Gf163(bit)

    def inverse(self) -> "Gf163":
        """Return the inverse by Euclid's algorithm."""
        if not self:
            raise NotInvertibleError("zero has no inverse in GF(2^163)")
        a, a_over_self, b, b_over_self = self.bits, 1, MODULUS, 0
        while a != 1:
            if a.bit_length() < b.bit_length():
                a, a_over_self, b, b_over_self = b, b_over_self, a, a_over_self
            shift = a.bit_length() - b.bit_length()
            a, a_over_self = a ^ b << shift, a_over_self ^ b_over_self << shift
        return Gf163(a_over_self)

    def half_trace(self) -> "Gf163":
        """Return a root of y² + y = self, if there is one."""
        total = self
        for _ in range(DEGREE // 2):
            total = total.square().square() + self
        return total


_PARITY_DIGITS = b"01" * 128
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def _spread(bits: int) -> int:
    return int.from_bytes(f"{bits:b}".encode().translate(_DIGIT_VALUES))
