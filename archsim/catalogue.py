"""The platforms that have names."""

from dataclasses import replace

from archsim.dropin import DropIn
from archsim.mac import Mac
from archsim.platform import Platform
from isa.timing import CORES, SMALL_MULTIPLIER
from pairing_ref.names import lookup

PLATFORMS = {
    platform.name: platform
    for platform in (
        Platform("cortex-m0plus"),
        Platform("mac", extensions=(Mac(),), arithmetic="mac"),
        Platform(
            "dropin",
            multiplier_cycles=SMALL_MULTIPLIER,
            peripherals=(DropIn(),),
            arithmetic="dropin",
        ),
    )
}


def get_platform(platform: Platform | str, *, core: str | None = None) -> Platform:
    """Return a platform by name, with the timing table of `core` if one is given."""
    if isinstance(platform, str):
        platform = lookup(platform, PLATFORMS, "platform")
    return replace(platform, core=lookup(core, CORES, "core")) if core else platform
