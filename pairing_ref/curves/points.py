"""Affine points of y² = x³ + a·x + b over any field, and the groups that they form."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, SupportsIndex

from pairing_ref.errors import InputError
from pairing_ref.fields.base import E, Element, Field
from pairing_ref.formulas.digits import signed_digits


class InvalidPointError(InputError):
    """Coordinates that are off the curve, or outside its subgroup of prime order."""


@dataclass(frozen=True, repr=False)
class Group(Generic[E]):
    """The points of prime order `order` on y² = x³ + a·x + b. Call it to make one."""

    name: str = field(compare=False)
    a: E
    b: E
    order: int
    cofactor: int = 1
    explain: "Callable[[Group[E], Sequence[int]], str | None] | None" = field(
        default=None, compare=False
    )
    """Given the integers of a point that is off the curve, may name the likely mistake."""

    @property
    def field(self) -> Field[E]:
        return self.b.field

    @property
    def infinity(self) -> "Point[E]":
        return Point(self, None)

    def __repr__(self) -> str:
        return f"<group {self.name}>"

    def __call__(self, x: Any, y: Any, check: bool = True) -> "Point[E]":
        """Return the point (x, y). `check=False` admits an invalid one, to test others' checks."""
        point = Point(self, (self.field(x), self.field(y)))
        if check and not point.is_on_curve():
            raise self._refusal(f"is not on the curve of {self.name}", (*_ints(x), *_ints(y)))
        if check and not point.is_in_subgroup():
            raise InvalidPointError(
                f"the point is on the curve of {self.name}, but outside the subgroup of order n"
            )
        return point

    def from_ints(self, integers: Sequence[int]) -> "Point[E]":
        """Return the valid point of `Point.to_ints()`. Integers outside [0, p) are refused."""
        if not any(integers):
            return self.infinity
        if not all(0 <= integer < self.field.p for integer in integers):
            raise self._refusal("has a coordinate that is not reduced modulo p", integers)
        x, y = integers[: self.field.degree], integers[self.field.degree :]
        return self(self.field.from_ints(x), self.field.from_ints(y))

    def _refusal(self, fault: str, integers: Sequence[int]) -> InvalidPointError:
        complete = len(integers) == 2 * self.field.degree
        hint = self.explain(self, integers) if self.explain and complete else None
        return InvalidPointError(f"the point {fault}" + (f"; {hint}" if hint else ""))

    def y_squared(self, x: E) -> E:
        return (x.square() + self.a) * x + self.b

    def lift(self, x: Any) -> "Point[E] | None":
        """Return the curve's point with this x and the smaller y, in the subgroup or not."""
        y = self.y_squared(self.field(x)).sqrt()
        return None if y is None else self(x, y, check=False)

    def curve_points(self) -> "Iterator[Point[E]]":
        """Yield the curve's points with x = 1, 2, 3, …, in the subgroup or not."""
        return (point for x in count(1) if (point := self.lift(x)) is not None)


def _ints(coordinate: Any) -> list[int]:
    """Return the integers of a coordinate as the caller gave them, before any reduction."""
    if isinstance(coordinate, Element):
        return list(coordinate.to_ints())
    return list(map(int, coordinate)) if isinstance(coordinate, list | tuple) else [int(coordinate)]


@dataclass(frozen=True, repr=False, slots=True)
class Point(Generic[E]):
    """An immutable point. `xy` is None at infinity."""

    group: Group[E]
    xy: tuple[E, E] | None

    @property
    def is_infinity(self) -> bool:
        return self.xy is None

    @property
    def x(self) -> E:
        return self._finite()[0]

    @property
    def y(self) -> E:
        return self._finite()[1]

    def _finite(self) -> tuple[E, E]:
        if self.xy is None:
            raise InputError("the point at infinity has no affine coordinates")
        return self.xy

    def to_ints(self) -> tuple[int, ...]:
        """Return the integers of x and then y. Infinity gives zeros: (0, 0) is on no curve here."""
        if self.is_infinity:
            return (0,) * (2 * self.group.field.degree)
        return self.x.to_ints() + self.y.to_ints()

    def is_on_curve(self) -> bool:
        return self.is_infinity or self.y.square() == self.group.y_squared(self.x)

    def is_in_subgroup(self) -> bool:
        group = self.group
        return self.is_on_curve() and (group.cofactor == 1 or (group.order * self).is_infinity)

    def slope(self, other: "Point[E]") -> E | None:
        """Return the slope of the chord or tangent through two finite points; None if vertical."""
        (x1, y1), (x2, y2) = self._finite(), other._finite()
        if x1.residues != x2.residues:
            return (y2 - y1) / (x2 - x1)
        if y1.residues != y2.residues or not y1:
            return None
        xx = x1.square()
        return (xx + xx + xx + self.group.a) / (y1 + y1)

    def __add__(self, other: "Point[E]") -> "Point[E]":
        if not isinstance(other, Point):
            return NotImplemented
        if other.group is not self.group and other.group != self.group:
            raise InputError(f"cannot add points of {self.group.name} and {other.group.name}")
        if self.xy is None or other.xy is None:
            return other if self.xy is None else self
        slope = self.slope(other)
        if slope is None:
            return self.group.infinity
        (x1, y1), (x2, _) = self.xy, other.xy
        x3 = slope.square() - x1 - x2
        return Point(self.group, (x3, slope * (x1 - x3) - y1))

    def __neg__(self) -> "Point[E]":
        return self if self.is_infinity else Point(self.group, (self.x, -self.y))

    def __sub__(self, other: "Point[E]") -> "Point[E]":
        return self + -other

    def __mul__(self, scalar: SupportsIndex) -> "Point[E]":
        k = operator.index(scalar)
        addends = {1: self, -1: -self} if k > 0 else {1: -self, -1: self}
        total = self.group.infinity
        for digit in signed_digits(abs(k)):
            total += total
            if digit:
                total += addends[digit]
        return total

    __rmul__ = __mul__

    def __repr__(self) -> str:
        name = self.group.name
        return f"{name}.infinity" if self.is_infinity else f"{name}({self.x!r}, {self.y!r})"
