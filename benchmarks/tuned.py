"""The tables of docs/tuned.md, in Markdown. Every count is of a run that matched the oracle."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from random import Random

from archsim import Device, Machine, get_platform
from archsim.probes.profile import Profile
from archsim.run import verify
from firmware_loader import build_firmware
from firmware_loader.tuned.profile import CURVES, TECHNIQUES
from isa.armv6m import decode
from pairing_ref import get_curve

CORE = "cortex-m0plus"
PLATFORMS = ("cortex-m0plus", "mac", "dropin")
OPERATIONS = ("pairing", "g1-mul", "g2-mul", "gt-exp")
BL = decode(0xF000_F800)

# The functions whose own cycles make up each kind of work. The first pattern that fits wins.
KINDS_OF_WORK = {
    "Products": ("fp_mul_wide", "fp_sqr_wide", "fp2_mul_wide", "fp2_sqr_wide"),
    "Reductions": ("fp_reduce", "fp_reduce_product"),
    "Sums and differences": ("fp*_add*", "fp*_sub*"),
    "Division steps": ("fp_inv", "divsteps", "set_limbs", "first_to_wide"),
    "Table reads and copies": ("table_read", "words_*"),
    "The rest": ("*",),
}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for cells in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(cells), "|", flush=True)


def kilo(cycles: int) -> str:
    return f"{round(cycles / 1000):,}"


def paper_against_tuned(curve: str, platform: str) -> list[str]:
    devices = [Device(platform, curve, firmware=name, core=CORE) for name in ("paper", "tuned")]
    paper, tuned = ([device.bench(name) for name in OPERATIONS] for device in devices)
    cycles = (f"{kilo(a.cycles)} → {kilo(b.cycles)}" for a, b in zip(paper, tuned, strict=True))
    ram = " → ".join(f"{max(run.ram_bytes for run in runs):,}" for runs in (paper, tuned))
    rom = " → ".join(f"{runs[0].rom_bytes:,}" for runs in (paper, tuned))
    return [f"{devices[0].curve.name}, `{platform}`", *cycles, ram, rom]


def shares(platform: str, name: str) -> list[str]:
    profile = Profile()
    Device(platform, "bn254", firmware="tuned", core=CORE).bench(name, probes=[profile])
    totals = dict.fromkeys(KINDS_OF_WORK, 0)
    for function, cost in profile.functions.items():
        fitting = (
            k for k, patterns in KINDS_OF_WORK.items() for p in patterns if fnmatch(function, p)
        )
        totals[next(fitting)] += cost.self_cycles
    return [f"`{name}`, `{platform}`", *(f"{x / profile.cycles:.0%}" for x in totals.values())]


def cycles_without(techniques: Sequence[str], curve: str, platform: str, name: str) -> int:
    """Counts as `Device` does, on firmware that lacks `techniques`."""
    firmware = build_firmware(get_curve(curve), platform, profile="tuned", without=techniques)
    operation, hardware = firmware.operations[name], get_platform(platform, core=CORE)
    inputs = operation.sample(Random(0))
    with Machine(hardware, firmware.image) as machine:
        setup, seed = firmware.setup(0)
        machine.call(setup, *seed)
        result = machine.call(operation.symbol, *operation.arguments(*inputs))
    value = operation.result(result.return_value, result.outputs)
    verify(value, operation.expected(*inputs), operation=name, platform=platform)
    return result.cycles + hardware.core.cycles(BL)


def gains(cases: Sequence[tuple[str, str, str]]) -> Iterable[list[str]]:
    """Yield the cycles of `paper`, and then what each technique changes, added to those above."""
    before = [Device(p, curve, core=CORE).bench(name).cycles for curve, p, name in cases]
    yield ["`paper`", *map(kilo, before)]
    for count, label in enumerate(["formulas and `-O2`", *TECHNIQUES]):
        after = [cycles_without(list(TECHNIQUES)[count:], *case) for case in cases]
        changes = (round((b - a) / 1000) for a, b in zip(before, after, strict=True))
        yield [label, *(f"{x:+,}".replace("-", "−") if x else "0" for x in changes)]
        before = after
    yield ["`tuned`", *map(kilo, before)]


def field_operation(name: str) -> list[str]:
    def cycles(platform: str, firmware: str) -> str:
        return f"{Device(platform, 'bn254', firmware=firmware, core=CORE).bench(name).cycles:,}"

    return [f"`{name}`", *(f"{cycles(p, 'paper')} → {cycles(p, 'tuned')}" for p in PLATFORMS[:2])]


def main() -> None:
    print_table(
        "`paper` → `tuned`, in kcycles and bytes",
        ["", *(f"`{name}`" for name in OPERATIONS), "RAM", "ROM"],
        (paper_against_tuned(curve, platform) for curve in CURVES for platform in PLATFORMS),
    )
    print_table(
        "BN254's field, in cycles",
        ["", *(f"`{platform}`" for platform in PLATFORMS[:2])],
        map(field_operation, ("fp-add", "fp-sub", "fp-mul", "fp2-mul", "fp2-sqr", "fp-inv")),
    )
    print_table(
        "Where the cycles go on BN254",
        ["", *KINDS_OF_WORK],
        [*(shares(PLATFORMS[0], name) for name in OPERATIONS), shares("mac", "pairing")],
    )
    cases = [("bn254", PLATFORMS[0], name) for name in OPERATIONS]
    cases += [("bn254", "mac", "pairing"), ("bn254", "dropin", "pairing")]
    cases += [("alt_bn128", PLATFORMS[0], "pairing")]
    labels = [*OPERATIONS, "mac", "dropin", "alt_bn128"]
    print_table(
        "What each technique gains, in kcycles", ["", *(f"`{x}`" for x in labels)], gains(cases)
    )


if __name__ == "__main__":
    main()
