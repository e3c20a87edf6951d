"""The formulas of the pairings, bound to one curve."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pairing_ref.curves.families import FAMILIES
from pairing_ref.errors import InputError
from pairing_ref.fields.tower import frobenius_map
from pairing_ref.formulas import inversion, miller
from pairing_ref.formulas.final_exponentiation import Maps, easy_part, fuentes_hard_part
from pairing_ref.formulas.fp2 import Fp2
from pairing_ref.formulas.fp12 import Fp12
from pairing_ref.formulas.lines import Affine, Homogeneous
from pairing_ref.names import lookup
from pairing_ref.program import BLANK, Routine, Wire, record

if TYPE_CHECKING:
    from pairing_ref.curves.pairing_curve import PairingCurve

COORDINATES: dict[str, Any] = {"homogeneous": Homogeneous, "affine": Affine}


class Programs:
    """The field programs of a curve, found as `curve.programs`.

    Inputs and outputs are integers modulo p, in the order of `to_ints()`. A pairing takes x and y
    of P, then of Q.
    """

    def __init__(self, curve: "PairingCurve", *, karatsuba: bool = True) -> None:
        tower = replace(curve.tower, karatsuba=karatsuba)
        self._curve = curve
        self._f = Fp12.blank(tower)
        self._points = Affine(BLANK, BLANK), Affine(Fp2(tower), Fp2(tower))

    def loop(self, kind: str = "optimal_ate", coordinates: str = "homogeneous") -> miller.Loop:
        """Return the description of the Miller loop of this kind of pairing."""
        curve, family = self._curve, FAMILIES[self._curve.family]
        # The Tate loops stop at n − 1, because the last chord would be vertical.
        loops = {
            "optimal_ate": (family.optimal_ate_length(curve.u), True, family.frobenius_chords),
            "ate": (family.trace(curve.u) - 1, True, False),
            "eta": (family.eta_length(curve.u), False, False),
            "tate": (curve.n - 1, False, False),
            "tate_swapped": (curve.n - 1, True, False),
        }
        length, on_twist, chords = lookup(kind, loops, "pairing")
        gamma = curve.fp2(frobenius_map(curve.fp12, 1).factors[1])
        gamma = gamma if curve.twist == "D" else gamma.inverse()
        return miller.Loop(
            length,
            on_twist,
            curve.twist,
            curve.twist_b.coefficients if on_twist else (curve.b, 0),
            lookup(coordinates, COORDINATES, "system of coordinates"),
            ((gamma**2).coefficients, (gamma**3).coefficients) if chords else None,
        )

    def miller_loop(self, kind: str = "optimal_ate", coordinates: str = "homogeneous") -> Routine:
        return record(miller.miller_loop, *self._points, self.loop(kind, coordinates))

    def miller_steps(self, kind: str = "optimal_ate") -> tuple[list[str], Routine]:
        """Return the names of the affine loop's steps, and a program of f and T after each."""
        names: list[str] = []

        def states(p: Affine[Wire], q: Affine[Fp2]) -> tuple[miller.State, ...]:
            found = tuple(miller.miller_states(p, q, self.loop(kind, "affine")))
            names.extend(state.step for state in found)
            return found

        return names, record(states, *self._points)

    def final_exponentiation(self, hard_part: str = "exact") -> Routine:
        """`hard_part` is "exact", or on BN curves "fuentes": Algorithm 1 of the main paper."""
        return record(self._final_exponentiation, self._f, hard_part)

    def pairing(
        self, kind: str = "optimal_ate", coordinates: str = "homogeneous", hard_part: str = "exact"
    ) -> Routine:
        loop = self.loop(kind, coordinates)
        return record(
            lambda p, q: self._final_exponentiation(miller.miller_loop(p, q, loop), hard_part),
            *self._points,
        )

    def fermat_inverse(self) -> Routine:
        """The inversion in Fp of a BN curve by products alone."""
        self._require_bn("the inversion chain")
        return record(inversion.fermat_inverse, BLANK, self._curve.u, self._curve.p)

    def _final_exponentiation(self, f: Fp12, hard_part: str) -> Fp12:
        chains = {"exact": FAMILIES[self._curve.family].hard_part, "fuentes": fuentes_hard_part}
        chain = lookup(hard_part, chains, "hard part")
        if chain is fuentes_hard_part:
            self._require_bn("the hard part of Fuentes-Castañeda et al.")
        maps: Maps = tuple(frobenius_map(self._curve.fp12, power) for power in range(4))
        return chain(easy_part(f, maps), self._curve.u, maps)

    def _require_bn(self, what: str) -> None:
        if self._curve.family != "BN":
            raise InputError(f"{what} serves BN curves only, and {self._curve.name} is not one")
