"""The simulator's speed, as ratios to T: stock Unicorn, no hooks, on the plain BN254 pairing."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from random import Random

from unicorn import UC_ARCH_ARM, UC_MODE_THUMB, Uc, arm_const

from archsim import Device, Output
from isa.memory import RAM, ROM

ROUNDS = 9
TARGETS = {"cortex-m0plus": 1.0, "mac": 2.5, "dropin": 2.5}
TARGET_WITH_STATS = 6.0


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def stock_pairing(device: Device) -> Callable[[], float]:
    """Return a function that times the device's pairing on a bare Unicorn, and checks it."""
    firmware, pairing = device.firmware, device.firmware.operations["pairing"]
    inputs = pairing.sample(Random(0))
    unicorn = Uc(UC_ARCH_ARM, UC_MODE_THUMB, arm_const.UC_CPU_ARM_CORTEX_M0)
    for region in (ROM, RAM):
        unicorn.mem_map(region.base, region.size)
    for section in firmware.image.sections:
        unicorn.mem_write(section.run_address, section.data)

    def call(symbol: str, arguments: list[int | bytes | Output]) -> tuple[float, list[bytes]]:
        sp, outputs = RAM.end, []
        for number, argument in enumerate(arguments):
            if not isinstance(argument, int):
                data = bytes(argument.size) if isinstance(argument, Output) else argument
                sp = (sp - len(data)) & ~7
                unicorn.mem_write(sp, data)
                outputs += [(sp, len(data))] * isinstance(argument, Output)
            word = argument if isinstance(argument, int) else sp
            unicorn.reg_write(arm_const.UC_ARM_REG_R0 + number, word)
        end = ROM.end - 2
        unicorn.reg_write(arm_const.UC_ARM_REG_SP, sp)
        unicorn.reg_write(arm_const.UC_ARM_REG_LR, end | 1)
        seconds = cpu_seconds(
            partial(unicorn.emu_start, firmware.image.address_of(symbol) | 1, end)
        )
        return seconds, [bytes(unicorn.mem_read(*output)) for output in outputs]

    def timed() -> float:
        call(*firmware.setup(1))
        seconds, outputs = call(pairing.symbol, pairing.arguments(*inputs))
        status = unicorn.reg_read(arm_const.UC_ARM_REG_R0)
        assert pairing.result(status, outputs) == pairing.expected(*inputs)
        return seconds

    return timed


def simulated_pairing(platform: str, stats: bool) -> Callable[[], float]:
    device = Device(platform, "bn254")
    device.bench("pairing", stats=stats)  # Verifies, and leaves the drop-in set up.
    pairing = device.firmware.operations["pairing"]
    arguments = pairing.arguments(*pairing.sample(Random(0)))
    return lambda: cpu_seconds(lambda: device.machine.call(pairing.symbol, *arguments, stats=stats))


def main() -> None:
    baseline = stock_pairing(Device("cortex-m0plus", "bn254"))
    print(f"T = {statistics.median(baseline() for _ in range(ROUNDS)):.3f} s of CPU time")
    for stats in (False, True):
        for platform, target in TARGETS.items():
            simulated = simulated_pairing(platform, stats)
            # Interleaved, because a shared machine's speed drifts.
            ratio = statistics.median(simulated() / baseline() for _ in range(ROUNDS))
            name = platform + (" with RAM statistics" if stats else "")
            print(f"{name:<36}{ratio:5.2f} T  (at most {TARGET_WITH_STATS if stats else target:g})")


if __name__ == "__main__":
    main()
