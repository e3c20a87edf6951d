"""The ASIP of Kammler et al.: modular arithmetic in the execute stage, on interleaved memory."""

from archsim.asip.extension import Asip
from archsim.asip.units import Units

__all__ = ["Asip", "Units"]
