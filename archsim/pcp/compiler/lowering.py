"""Rewrites a kernel in what the units can do: modular products, sums and differences.

Constant factors, signs among them, are carried along until a value is needed. So negations vanish
into sums, chains of constants fold into one, and small multiples become shared additions.
"""

from dataclasses import dataclass
from typing import NamedTuple

from pairing_ref.program import Kind, Operation, Routine
from pairing_ref.program.recording import LARGEST_SCALE


@dataclass(frozen=True)
class Input:
    index: int


@dataclass(frozen=True)
class Constant:
    residue: int


@dataclass(frozen=True, eq=False)
class Node:
    """One operation of a unit: `kind` is MUL, ADD or SUB."""

    kind: Kind
    left: "Value"
    right: "Value"


Value = Input | Constant | Node
NOUGHT, _ONE = Constant(0), Constant(1)


class Graph(NamedTuple):
    """Operands come before their users. Each output is a node of its own."""

    nodes: list[Node]
    outputs: list[Node]


class _Term(NamedTuple):
    factor: int
    value: Value


def lower(kernel: Routine, p: int) -> Graph:
    builder = _Builder(p)
    flat = kernel.inlined(lambda _: True)
    terms = [_Term(1, Input(index)) for index in range(flat.inputs)]
    for step in flat.steps:
        assert isinstance(step, Operation)
        terms.append(builder.apply(step, [terms[operand] for operand in step.operands]))
    return builder.finish([terms[output] for output in flat.outputs])


class _Builder:
    def __init__(self, p: int) -> None:
        self._p = p
        self._nodes: list[Node] = []
        self._known: dict[tuple[Kind, Value, Value], Node] = {}
        self._multiples: dict[Value, dict[int, Value]] = {}

    def apply(self, operation: Operation, terms: list[_Term]) -> _Term:
        match operation.kind:
            case Kind.CONSTANT:
                return self._scaled(_Term(1, _ONE), operation.constant)
            case Kind.SCALE:
                return self._scaled(terms[0], operation.constant)
            case Kind.NEG:
                return self._scaled(terms[0], -1)
            case Kind.ADD:
                return self._sum(*terms)
            case Kind.SUB:
                return self._sum(terms[0], self._scaled(terms[1], -1))
            case Kind.MUL:
                return self._product(*terms)
        assert operation.kind is Kind.REDUCE  # Every unit reduces its result.
        return terms[0]

    def finish(self, results: list[_Term]) -> Graph:
        outputs: list[Node] = []
        for term in results:
            sign, value = self._signed(term)
            if sign < 0 or not isinstance(value, Node) or value in outputs:
                value = Node(Kind.SUB if sign < 0 else Kind.ADD, NOUGHT, value)
                self._nodes.append(value)
            outputs.append(value)
        live: set[Value] = set(outputs)
        for node in reversed(self._nodes):
            if node in live:
                live |= {node.left, node.right}
        return Graph([node for node in self._nodes if node in live], outputs)

    def _scaled(self, term: _Term, factor: int) -> _Term:
        centred = (term.factor * factor + self._p // 2) % self._p - self._p // 2
        return _Term(centred, term.value if centred else _ONE)

    def _sum(self, a: _Term, b: _Term) -> _Term:
        if not a.factor or not b.factor:
            return a if a.factor else b
        if a.value == b.value:
            return self._scaled(_Term(1, a.value), a.factor + b.factor)
        (sign, left), (other_sign, right) = self._signed(a), self._signed(b)
        if sign == other_sign:
            return _Term(sign, self._node(Kind.ADD, left, right))
        return _Term(1, self._node(Kind.SUB, *((left, right) if sign > 0 else (right, left))))

    def _product(self, a: _Term, b: _Term) -> _Term:
        if _ONE in (a.value, b.value):
            return self._scaled(b, a.factor) if a.value == _ONE else self._scaled(a, b.factor)
        (sign, left), (other_sign, right) = self._signed(a), self._signed(b)
        return _Term(sign * other_sign, self._node(Kind.MUL, left, right))

    def _signed(self, term: _Term) -> _Term:
        """Return an equal term whose factor is 1 or −1."""
        factor, value = term
        if value == _ONE:
            return _Term(1, Constant(factor % self._p))
        if abs(factor) > LARGEST_SCALE:
            return _Term(1, self._node(Kind.MUL, value, Constant(factor % self._p)))
        return _Term(1 if factor > 0 else -1, self._multiple(value, abs(factor)))

    def _multiple(self, value: Value, k: int) -> Value:
        """Return k·value by doubling and adding, from the largest divisor of k already at hand."""
        known = self._multiples.setdefault(value, {1: value})
        if k not in known:
            if (divisor := max(j for j in known if k % j == 0)) > 1:
                known[k] = self._multiple(known[divisor], k // divisor)
            elif k % 2 == 0:
                half = self._multiple(value, k // 2)
                known[k] = self._node(Kind.ADD, half, half)
            elif k % 4 == 3 and k > 3:
                known[k] = self._node(Kind.SUB, self._multiple(value, k + 1), value)
            else:
                known[k] = self._node(Kind.ADD, self._multiple(value, k - 1), value)
        return known[k]

    def _node(self, kind: Kind, left: Value, right: Value) -> Node:
        if kind is not Kind.SUB and (kind, right, left) in self._known:
            left, right = right, left
        if (kind, left, right) not in self._known:
            self._nodes.append(Node(kind, left, right))
            self._known[kind, left, right] = self._nodes[-1]
        return self._known[kind, left, right]
