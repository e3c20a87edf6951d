"""Reading Intel HEX files."""

from io import StringIO

from intelhex import IntelHex, IntelHexError

from firmware_loader.images.image import Image, Section
from pairing_ref.errors import InputError

_END_OF_FILE = ":00000001FF"


def parse_hex(name: str, text: str) -> Image:
    """Read the records of `text`. As with GNU tools, a line with no leading colon is a comment."""
    lines = [line.strip().upper() for line in text.splitlines()]
    for number, line in enumerate(lines, 1):
        if len(line) >= len(_END_OF_FILE) - 1 and set(line) <= set("0123456789ABCDEF"):
            raise InputError(f"{name}: line {number} is hex digits without the colon of a record")
    try:
        records = IntelHex(StringIO("\n".join(line if line[:1] == ":" else "" for line in lines)))
    except (IntelHexError, ValueError) as error:
        raise InputError(f"{name} is a damaged Intel HEX file: {error}") from None
    if _END_OF_FILE not in lines:
        raise InputError(f"{name} is truncated: it has no end-of-file record ({_END_OF_FILE})")
    if any(line[:1] == ":" and line != _END_OF_FILE for line in lines[lines.index(_END_OF_FILE) :]):
        raise InputError(f"{name} has records after its end-of-file record: merge with srec_cat")
    sections = tuple(
        Section("data", start, start, end - start, records.gets(start, end - start))
        for start, end in records.segments()
    )
    start = records.start_addr or {}
    entry = start["CS"] * 16 + start["IP"] if "CS" in start else start.get("EIP")
    return Image(name, sections, entry=None if entry is None else entry & ~1, is_flat=True)
