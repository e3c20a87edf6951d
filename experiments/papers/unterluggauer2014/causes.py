"""Why the simulated cells that lie outside their tolerance do so."""

from experiments.reproduction.cells import Cause

CAUSES: dict[tuple[str, str], Cause] = {
    ("cycle-8", "bus"): Cause("The paper leaves the index open; it is word 0.", "ST RES+0"),
}
