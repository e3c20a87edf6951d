"""Telling the user why the core aborted."""

from archsim.engines.python import PythonEngine
from archsim.errors import Fault
from isa.armv6m import LR, PC, SP, Instruction, Kind

_ORDINALS = ("first", "second", "third", "fourth")


def explain_abort(engine: PythonEngine) -> Fault:
    """Return the fault behind an abort, which has left PC at its cause."""
    registers, memory = engine.registers.general(), engine.bus.memory
    pc = registers[PC]
    if not memory.region_at(pc):
        return Fault(f"jump to {pc:#010x} (no memory)", hint=_memory_map(engine), address=pc)
    instruction = engine.program.at(pc).instruction
    is_store = instruction.kind in (Kind.STORE, Kind.STORE_MULTIPLE)
    access = "store to" if is_store else "load from"
    for address in instruction.addresses(registers):
        window = next((found for found in engine.emulator.windows if found.holds(address)), None)
        if address % instruction.access_size:
            hint = f"ARMv6-M needs this address to be a multiple of {instruction.access_size}"
            return Fault(f"unaligned {access} {address:#010x}", hint=hint, address=address)
        if window is None or (is_store and not window.writable):
            problem = f"{access} {address:#010x} ({window.name if window else 'unmapped'})"
            hint = _pointer_hint(instruction, is_store) or _memory_map(engine)
            return Fault(problem, hint=hint, address=address)
    return Fault("the core cannot execute this instruction")


def explain_arm_state(engine: PythonEngine) -> Fault:
    pc, lr = engine.registers[PC], engine.registers[LR]
    return Fault(
        f"jump to {pc:#010x} without the Thumb bit",
        hint=f"a code pointer must be odd: mark the label .thumb_func (LR is {lr:#010x})",
        address=pc,
    )


def _pointer_hint(instruction: Instruction, is_store: bool) -> str:
    base = instruction.base_register
    if base == SP:
        return "the stack has overflowed, or SP is not in RAM"
    if base < len(_ORDINALS):
        example = "out:32" if is_store else "hex:01020304"
        return (
            f"if r{base} is still the {_ORDINALS[base]} argument, pass a RAM buffer,"
            f" for example --arg {example}"
        )
    return ""


def _memory_map(engine: PythonEngine) -> str:
    return "the memory map is " + ", ".join(map(str, engine.bus.memory.regions))
