"""Turns a field program into straight-line Python on gmpy2 integers: the oracle's fast path.

Everything below Fp12 is inlined, so a running pairing builds no objects for the tower and pays
nothing for its regions.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from gmpy2 import invert, mpz

from pairing_ref.program.routine import Call, Kind, Level, Routine, result_count

Kernel = Callable[..., tuple[int, ...]]

_EXPRESSIONS = {
    Kind.CONSTANT: "{k}",
    Kind.ADD: "({} + {})",
    Kind.SUB: "({} - {})",
    Kind.NEG: "(-{})",
    Kind.SCALE: "({} * {k})",
    Kind.MUL: "({} * {})",
    Kind.REDUCE: "({} % p)",
    Kind.INVERT: "invert({}, p)",
}
_LONGEST_EXPRESSION = 200  # In characters; Python's parser limits the depth of brackets.


def compile_kernel(routine: Routine, p: int) -> Kernel:
    """Return a function from the routine's inputs to the tuple of its outputs, modulo p."""
    return _compile(routine, p, output="{} % p")


@cache
def _compile_callee(routine: Routine, p: int) -> Kernel:
    return _compile(routine, p, output="{}")


def _compile(routine: Routine, p: int, output: str) -> Kernel:
    flat = routine.inlined(lambda callee: callee.level < Level.FP12)
    uses = Counter([*flat.outputs, *(operand for step in flat.steps for operand in step.operands)])
    scope: dict[str, Any] = {"p": mpz(p), "invert": invert}
    values = [f"v{number}" for number in range(flat.inputs)]  # The expression of each value.
    lines = [f"def {flat.name}({', '.join(values)}):"]

    def bind(item: object) -> str:
        name = f"g{len(scope)}"
        scope[name] = item
        return name

    for step in flat.steps:
        arguments = [values[operand] for operand in step.operands]
        results = [f"v{len(values) + index}" for index in range(result_count(step))]
        if isinstance(step, Call):
            callee = bind(_compile_callee(step.routine, p))
            lines.append(f"{', '.join(results)}, = {callee}({', '.join(arguments)})")
        else:
            constant = bind(mpz(step.constant)) if "{k}" in _EXPRESSIONS[step.kind] else None
            expression = _EXPRESSIONS[step.kind].format(*arguments, k=constant)
            if uses[len(values)] == 1 and len(expression) < _LONGEST_EXPRESSION:
                results = [expression]  # A nameless value is freed at once, and gmpy2 reuses it.
            else:
                lines.append(f"{results[0]} = {expression}")
        values += results
    lines.append(f"return {', '.join(output.format(values[index]) for index in flat.outputs)},")
    exec(compile("\n    ".join(lines), f"<field program {flat.name}>", "exec"), scope)
    kernel: Kernel = scope[flat.name]
    return kernel
