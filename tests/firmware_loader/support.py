from dataclasses import replace
from functools import cache

from archsim import Machine, get_platform
from archsim.device import Device

PLATFORMS = ["cortex-m0plus", "mac", "dropin"]
CALLEE_SAVED = range(4, 12)


@cache
def device(platform, curve, **options):
    """A device compares each result with the oracle's, and raises if they differ."""
    return Device(platform, curve, **options)


def edited(firmware, file, old, new):
    assert old in firmware.sources[file]
    return replace(
        firmware, sources={**firmware.sources, file: firmware.sources[file].replace(old, new)}
    )


def run_unverified(firmware, platform, name, *inputs, seed=0):
    """Return the machine's own result, for firmware that may be wrong."""
    with Machine(get_platform(platform), firmware.image) as machine:
        symbol, arguments = firmware.setup(seed)
        machine.call(symbol, *arguments)
        operation = firmware.operations[name]
        return machine.call(operation.symbol, *operation.arguments(*inputs))


def call_preserving_registers(machine, symbol, *arguments):
    marks = [0xA5A5_0000 + number for number in CALLEE_SAVED]
    for number, mark in zip(CALLEE_SAVED, marks, strict=True):
        machine.registers[number] = mark
    result = machine.call(symbol, *arguments)
    assert [machine.registers[number] for number in CALLEE_SAVED] == marks
    return result
