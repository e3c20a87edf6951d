"""Single faults: how one is drawn, written down and injected."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from archsim import Machine
from isa.armv6m import LR, PC, SP, size_of
from pairing_ref.errors import InputError

_TEXT = re.compile(r"(?:skip|r(1[0-4]|\d)\.([12]?\d|3[01])|(0x[0-9a-f]{1,8})\.([0-7]))@(\d{1,18})")


@dataclass(frozen=True)
class Glitch:
    """Before the first instruction from `cycle` on, `bit` flips in `register` or at `address`.

    With neither, that instruction is skipped.
    """

    cycle: int
    register: int | None = None
    address: int | None = None
    bit: int = 0

    @classmethod
    def parse(cls, text: str) -> "Glitch":
        if not (parts := _TEXT.fullmatch(text.strip().lower())):
            raise InputError(
                f"{text!r} is no fault: write skip@CYCLE, rN.BIT@CYCLE (r0 to r14, bits 0 to 31)"
                " or 0xADDRESS.BIT@CYCLE (bits 0 to 7)"
            )
        register, word_bit, address, byte_bit, cycle = parts.groups()
        return cls(
            int(cycle),
            register=int(register) if register else None,
            address=int(address, 16) if address else None,
            bit=int(word_bit or byte_bit or 0),
        )

    def __str__(self) -> str:
        if self.register is not None:
            return f"r{self.register}.{self.bit}@{self.cycle}"
        if self.address is not None:
            return f"{self.address:#010x}.{self.bit}@{self.cycle}"
        return f"skip@{self.cycle}"

    def inject(self, machine: Machine) -> None:
        registers = machine.registers
        if self.register is not None:
            registers[self.register] ^= 1 << self.bit
        elif self.address is not None:
            if not any(r.writable and r.holds(self.address) for r in machine.platform.memory):
                raise InputError(f"cannot flip a bit at {self.address:#010x}, which is not RAM")
            machine.write(self.address, bytes([machine.read(self.address, 1)[0] ^ 1 << self.bit]))
        else:
            registers[PC] += size_of(int.from_bytes(machine.read(registers[PC], 2), "little"))


# Draws a fault for a machine that is paused at a cycle.
Model = Callable[[Random, Machine, int], Glitch]


def skip(_rng: Random, _machine: Machine, cycle: int) -> Glitch:
    return Glitch(cycle)


def register_flip(rng: Random, _machine: Machine, cycle: int) -> Glitch:
    return Glitch(cycle, register=rng.randint(0, LR), bit=rng.randrange(32))


def ram_flip(rng: Random, machine: Machine, cycle: int) -> Glitch:
    """Flip a bit of the RAM in use: static data, and the stack with the arguments above it."""
    sp, sections = machine.registers[SP], machine.image.sections
    spans = [range(s.run_address, s.run_address + s.size) for s in sections if s.in_ram]
    spans += [range(sp, region.end) for region in machine.platform.memory if region.holds(sp)]
    if not any(spans):
        spans = [range(sp - 4, sp)]  # None is in use, so the flip must fall on a free word.
    return flip_within(spans)(rng, machine, cycle)


def flip_within(spans: Sequence[range]) -> Model:
    def draw(rng: Random, _machine: Machine, cycle: int) -> Glitch:
        (span,) = rng.choices(spans, weights=[len(span) for span in spans])
        return Glitch(cycle, address=rng.choice(span), bit=rng.randrange(8))

    return draw
