"""Runs one of the oracle's formulas on symbols, to list its operations with the loops rolled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from archsim.malu.states import Arithmetic
from pairing_ref.binary.tate import Step, iterate

_LONGEST_UNROLLED = 2  # Entering and closing a loop costs moves of its own.


class Symbol:
    """An element of GF(2^163) whose value is unknown."""

    def __init__(self, tape: "_Tape") -> None:
        self._tape = tape

    def __add__(self, other: "Symbol") -> "Symbol":
        return self._tape.assign(Arithmetic.ADD, self, other)

    def __mul__(self, other: "Symbol") -> "Symbol":
        return self._tape.assign(Arithmetic.MULTIPLY, self, other)

    def square(self) -> "Symbol":
        return self * self

    def plus_one(self) -> "Symbol":
        return self._tape.assign(Arithmetic.ADD_ONE, self)

    def constant(self, bit: int) -> "Symbol":
        zero = self._tape.assign(Arithmetic.CLEAR)
        return zero.plus_one() if bit else zero


class Assignment(NamedTuple):
    result: Symbol
    arithmetic: Arithmetic
    operands: tuple[Symbol, ...]


class Loop(NamedTuple):
    """`variables` start as `initial`, become `updated` in each round, and outlive the loop."""

    times: int
    variables: tuple[Symbol, ...]
    initial: tuple[Symbol, ...]
    body: Sequence["Statement"]
    updated: tuple[Symbol, ...]


Statement = Assignment | Loop


class Trace(NamedTuple):
    inputs: Sequence[Symbol]
    statements: Sequence[Statement]
    outputs: Sequence[Symbol]


def trace(formula: Callable[..., Sequence[Symbol]], inputs: int) -> Trace:
    """Return what `formula(*inputs, repeat)` does."""
    tape = _Tape()
    symbols = [Symbol(tape) for _ in range(inputs)]
    outputs = formula(*symbols, tape.repeat)
    return Trace(symbols, tape.statements, outputs)


class _Tape:
    def __init__(self) -> None:
        self.statements: list[Statement] = []

    def assign(self, arithmetic: Arithmetic, *operands: Symbol) -> Symbol:
        result = Symbol(self)
        self.statements.append(Assignment(result, arithmetic, operands))
        return result

    def repeat(
        self, times: int, step: Step[Symbol], state: tuple[Symbol, ...]
    ) -> tuple[Symbol, ...]:
        if times <= _LONGEST_UNROLLED:
            return iterate(times, step, state)
        outer, self.statements = self.statements, []
        variables = tuple(Symbol(self) for _ in state)
        updated = step(*variables)
        self.statements = [*outer, Loop(times, variables, state, self.statements, updated)]
        return variables
