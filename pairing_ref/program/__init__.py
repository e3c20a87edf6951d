"""Field programs: what a formula does to Fp values, as data to count, replay or compile."""

from pairing_ref.program.codegen import Kernel, compile_kernel
from pairing_ref.program.recording import BLANK, Bundle, Wire, record, region
from pairing_ref.program.routine import Call, Kind, Level, Operation, Routine

__all__ = [
    "BLANK",
    "Bundle",
    "Call",
    "Kernel",
    "Kind",
    "Level",
    "Operation",
    "Routine",
    "Wire",
    "compile_kernel",
    "record",
    "region",
]
