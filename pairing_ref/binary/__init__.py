"""GF(2^163), its extension of degree 4, a supersingular curve over it, and its Tate pairing.

Discrete logarithms in GF(2^652) are easy today, so this pairing gives no security. It is here to
check the simulated core of Van Herrewege.
"""

from pairing_ref.binary.curve import SS163, BinaryPoint, SupersingularCurve
from pairing_ref.binary.field import Gf163
from pairing_ref.binary.tower import Quadratic, Quartic

__all__ = ["SS163", "BinaryPoint", "Gf163", "Quadratic", "Quartic", "SupersingularCurve"]
