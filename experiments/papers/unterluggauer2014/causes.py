"""Why the simulated cells that lie outside their tolerance do so."""

from experiments.reproduction.cells import Cause

CAUSES: dict[tuple[str, str], Cause] = {
    ("cycle-8", "bus"): Cause("The paper leaves the index open; it is word 0.", "ST RES+0"),
    ("bn158/dropin", "fp-inv"): Cause(
        "The same 180 products as in the paper, each faster: 143 cycles (130 of our schedule, 13"
        " between commands) against its 161.",
        25.776,
    ),
    ("ecc", "ram"): Cause(
        "On secp256r1 the stack peaks at 480 bytes. We also count 172 of operands and result, and"
        " 116 of the drop-in's workspace and the generator; the paper does not say what it counts.",
        768,
    ),
}
