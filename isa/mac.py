"""The multiply-accumulate extension as software sees it.

While `CONTROL_BIT` of CONTROL is set, `TST Rn, Rm` also adds Rn × Rm to the 96-bit accumulator
r10:r9:r8. It still sets N and Z as a TST does, and leaves C and V alone.
"""

CONTROL_BIT = 2
MNEMONIC = "tst"
ACCUMULATOR = (8, 9, 10)  # Register numbers, lowest word first.
