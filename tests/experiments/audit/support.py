from functools import cache
from pathlib import Path

from archsim import Device, load_program
from experiments.audit import FunctionTarget, OperationTarget

WEAK = Path(__file__).with_name("weak.c")


@cache
def weak_program():
    """The user's ELF file, as a user would bring it."""
    return load_program(load_program(WEAK).image.elf)


def weak(function, *arguments, **options):
    return FunctionTarget(weak_program(), function, *arguments, **options)


def line_of(comment):
    lines = enumerate(WEAK.read_text().splitlines(), 1)
    return next(f"weak.c:{number}" for number, line in lines if comment in line)


@cache
def ours(operation, platform="mac", curve="bn158", **options):
    return OperationTarget(Device(platform, curve, **options), operation)
