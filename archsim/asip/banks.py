"""Interleaved data memory, and the access unit that shares out its banks (the paper's TIMS)."""

from collections.abc import Sequence

WORD_BITS = 32

Connection = Sequence[int]  # The word addresses that one port of a unit asks for, one a cycle.


def connections(words: Sequence[int], bits: int) -> list[Connection]:
    """Return the connections over which a unit moves `words`, `bits` of them a cycle."""
    count = bits // WORD_BITS
    return [words[first::count] for first in range(count)]


def access_cycles(requests: Sequence[Connection], banks: int) -> int:
    """Return the cycles until every connection is served. Word w lies in bank w mod `banks`.

    A bank grants one access a cycle. Priority is dynamic: it goes to the connection that has been
    served least, and among equals to the first.
    """
    served, cycles = [0] * len(requests), 0
    while waiting := [port for port, words in enumerate(requests) if served[port] < len(words)]:
        granted: dict[int, int] = {}
        for port in sorted(waiting, key=served.__getitem__):
            granted.setdefault(requests[port][served[port]] % banks, port)
        for port in granted.values():
            served[port] += 1
        cycles += 1
    return cycles
