"""The multiply-accumulate extension as software sees it.

While `CONTROL_BIT` of CONTROL is set, `TST Rn, Rm` also adds Rn × Rm to the 96-bit accumulator
r10:r9:r8. It still sets N and Z as a TST does, and leaves C and V alone.
"""

CONTROL_BIT = 2
MNEMONIC = "tst"
ACCUMULATOR = (8, 9, 10)  # Register numbers, lowest word first.

ENCODINGS = {
    MNEMONIC: "0100 0010 00mm mnnn",
    "msr": "1111 0011 1000 nnnn 1000 1000 0001 0100",  # To CONTROL.
    "mrs": "1111 0011 1110 1111 1000 dddd 0001 0100",  # From CONTROL.
}
