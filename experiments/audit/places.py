"""Addresses in a program as symbols, instructions and source lines."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

from elftools.common.exceptions import DWARFError, ELFError
from elftools.elf.elffile import ELFFile

from archsim import Machine
from firmware_loader.images import Image

NO_FUNCTION = "(no symbol)"


@dataclass(frozen=True)
class Place:
    address: int
    function: str
    symbol: str  # As in `fp_add+0x1c`.
    instruction: str
    source: str | None  # FILE:LINE, if the program has debugging information.

    def __str__(self) -> str:
        source = f" ({self.source})" if self.source else ""
        return f"{self.symbol}{source}: {self.instruction}"


class _Line(NamedTuple):
    addresses: range
    source: str
    starts_at_zero: bool  # Where linkers also put the lines of the code that they discard.


class Locator:
    def __init__(self, machine: Machine) -> None:
        self._machine, self._image = machine, machine.image

    def place(self, address: int) -> Place:
        image = self._image
        text = self._machine.disassemble(address)
        name = function_name(image, address)
        return Place(address, name, image.locate(address), text, self._source(address))

    def _source(self, address: int) -> str | None:
        function = self._image.function_at(address)
        may_start_at_zero = function is not None and function.address == 0
        lines = (line for line in self._lines if address in line.addresses)
        return next((n.source for n in lines if may_start_at_zero or not n.starts_at_zero), None)

    @cached_property
    def _lines(self) -> list[_Line]:
        with suppress(ELFError, DWARFError, OSError, LookupError):  # The symbol must do, then.
            if self._image.elf:
                return list(_read_lines(ELFFile(BytesIO(self._image.elf.read_bytes()))))
        return []


def function_name(image: Image, address: int) -> str:
    function = image.function_at(address)
    return function.name if function else NO_FUNCTION


def _read_lines(elf: ELFFile) -> Iterator[_Line]:
    dwarf = elf.get_dwarf_info()
    for unit in dwarf.iter_CUs() if dwarf.has_debug_info else ():
        if program := dwarf.line_program_for_CU(unit):
            yield from _unit_lines(program)


def _unit_lines(program: Any) -> Iterator[_Line]:
    files = [PurePath(file.name.decode(errors="replace")).name for file in program["file_entry"]]
    first_file = 0 if program["version"] >= 5 else 1
    start, source = None, None
    for row, following in pairwise(entry.state for entry in program.get_entries() if entry.state):
        if row.end_sequence:
            start, source = None, None
            continue
        start = row.address if start is None else start
        if row.line:  # Code that belongs to no one line goes with the line before it.
            source = f"{files[row.file - first_file]}:{row.line}"
        if source:
            yield _Line(range(row.address, following.address), source, start == 0)
