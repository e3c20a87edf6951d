"""Table 2 and the utilisation figures: what the three platforms do when they run."""

from collections.abc import Iterable, Iterator
from itertools import product

from archsim import Device, Profile, Run
from archsim.probes.profile import FunctionCost
from experiments.papers.unterluggauer2014.findings import CYCLES, UTILISATION, footprint, simulated
from experiments.reproduction.cells import EXACT, Finding
from experiments.reproduction.lab import Lab
from experiments.reproduction.measurement import Job, measure

CURVES = ("bn158", "bn254")
PLATFORMS = ("cortex-m0plus", "mac", "dropin")
GROUP_OPERATIONS = ("g1-mul", "g2-mul", "gt-exp", "pairing")
CYCLES_PER_UNIT = {"fp-add": 1, "fp-mul": 1} | dict.fromkeys(("fp-inv", *GROUP_OPERATIONS), 1000)
_FP_PRODUCTS = ("wide_mul", "montgomery_reduce")  # Lazy reduction calls the two halves apart.
_BN254_FP12_BYTES = 12 * 32


def table2_runs(
    lab: Lab, curves: Iterable[str] = CURVES, platforms: Iterable[str] = PLATFORMS
) -> dict[tuple[str, str, str], Run]:
    """Return Table 2's runs by curve, platform and operation."""
    jobs = [
        Job(operation, curve, platform, lab.core)
        for curve, platform, operation in product(curves, platforms, CYCLES_PER_UNIT)
    ]
    runs = lab.map("Simulating Table 2", measure, jobs)
    return {(job.curve, job.platform, job.operation): run for job, run in runs.items()}


def cycles(lab: Lab, curve: str, platform: str, operation: str) -> int:
    return table2_runs(lab, [curve], [platform])[curve, platform, operation].cycles


def memory(lab: Lab, curve: str, platform: str) -> tuple[int, int]:
    """Return the bytes of RAM and of ROM that serve all of Table 2's operations."""
    runs = table2_runs(lab, [curve], [platform])
    return max(run.ram_bytes for run in runs.values()), runs[curve, platform, "pairing"].rom_bytes


def table2(lab: Lab) -> Iterator[Finding]:
    runs = table2_runs(lab)
    for curve, platform in product(CURVES, PLATFORMS):
        row = f"{curve}/{platform}"
        for operation, unit in CYCLES_PER_UNIT.items():
            count = runs[curve, platform, operation].cycles
            yield simulated(row, operation, count / unit if unit > 1 else count, CYCLES)
        for column, size in zip(("ram", "rom"), memory(lab, curve, platform), strict=True):
            yield footprint(row, column, size)


def utilisation(lab: Lab) -> Iterator[Finding]:
    """The paper names no workload; its figures fit one BN158 pairing."""
    pairing = Job("pairing", "bn158", "dropin", lab.core, stats=True)
    jobs = {
        "dropin/wait-after-start": pairing._replace(wait="after-start"),
        "dropin/wait-before-start": pairing,
        "mac": pairing._replace(platform="mac"),
        "cortex-m0plus": pairing._replace(platform="cortex-m0plus"),
    }
    runs = lab.map("Counting RAM accesses", measure, jobs.values())
    for row, job in jobs.items():
        for name, share in runs[job].utilisation.items():
            note = "Over one BN158 pairing."
            yield simulated(row, f"{name}-utilisation", round(100 * share, 2), UTILISATION, note)


def multiplication_share(lab: Lab) -> Iterator[Finding]:
    profile = _pairing_profile(lab)
    share = (
        sum(profile[name].total_cycles for name in _FP_PRODUCTS) / profile["pairing"].total_cycles
    )
    note = "Products and their reductions in the profile of one BN254 pairing."
    yield simulated("cortex-m0plus", "fp-mul-share", round(100 * share, 2), UTILISATION, note)


def hard_part_temporaries(lab: Lab) -> Iterator[Finding]:
    profile = _pairing_profile(lab)
    own_bytes = profile["hard_part"].stack_bytes - profile["fp12_mul"].stack_bytes
    note = "The Fp12 elements that fit in the stack of the hard part, above that of a product."
    yield simulated("hard-part", "temporaries", own_bytes // _BN254_FP12_BYTES, EXACT, note)


def _pairing_profile(lab: Lab) -> dict[str, FunctionCost]:
    job = Job("pairing", "bn254", "cortex-m0plus", lab.core)
    return lab.map("Profiling a pairing", _profile, [job])[job]


def _profile(job: Job) -> dict[str, FunctionCost]:
    profile = Profile()
    Device(job.platform, job.curve, core=job.core).bench(job.operation, probes=[profile])
    return profile.functions
