"""Finite fields and their elements, with natural operators."""

from pairing_ref.fields.base import Element, Field, NotInvertibleError
from pairing_ref.fields.tower import Fp, Fp2, Fp6, Fp12

__all__ = ["Element", "Field", "Fp", "Fp2", "Fp6", "Fp12", "NotInvertibleError"]
