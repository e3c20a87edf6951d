"""Both engines agree on random code, whichever way the native one counts it."""

import random
from dataclasses import replace

import pytest

from archsim import Mac, Output, get_platform
from isa.memory import RAM, ROM
from tests.archsim.support import assemble, call_on_both

CONDITIONS = ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
ARITHMETIC = ["adcs", "sbcs", "eors", "rors", "muls", "tst", "cmp", "adds", "lsrs", "rev", "sxth"]
PLATFORMS = {
    "plain": get_platform("cortex-m0plus"),
    "m0": get_platform("cortex-m0plus", core="cortex-m0"),
    "mac": get_platform("mac", core="ches2014"),
    "slow mac": replace(get_platform("mac"), extensions=(Mac(latency=3),)),
    "dropin": get_platform("dropin"),
    "flash": replace(get_platform("mac"), memory=(replace(ROM, wait_states=1), RAM)),
}


def random_program(seed):
    """r7 points to a buffer, and r6 counts the passes."""
    rng = random.Random(seed)

    def statement():
        a, b = (f"r{number}" for number in sorted(rng.sample(range(6), 2)))
        skipped = f"; adds {a}, #1" * rng.randrange(seed % 2, 3)  # Even seeds force single steps.
        return rng.choice(
            [
                *[f"{rng.choice(ARITHMETIC)} {a}, {b}"] * 8,
                f"adds {a}, #{rng.randrange(256)}",
                f"add {a}, r{rng.randrange(8, 11)}",
                f"{rng.choice(['ldr', 'str', 'ldrh', 'strb'])} {a}, [r7, #{4 * rng.randrange(8)}]",
                f"{rng.choice(['ldm', 'stm'])} r7!, {{{a}, {b}}}; subs r7, #8",
                f"push {{{a}, {b}}}; pop {{{a}}}; pop {{{b}}}",
                f"ldr {a}, 1f; b 2f; .align 2; 1: .word {rng.getrandbits(32)}; 2:",
                f"b{rng.choice(CONDITIONS)} 1f{skipped}; 1:",
                "bl leaf",
                f"movs {a}, #{rng.choice([0, 4, 4])}; msr control, {a}",
                f"mrs {a}, control",
            ]
        )

    body = "\n".join(statement() for _ in range(600))
    return f"""push {{lr}}; movs r7, r0; movs r6, #3
        again: {body}
        subs r6, #1; beq 1f; bl again; 1: pop {{pc}}
        leaf: push {{lr}}; pop {{pc}}"""


@pytest.mark.parametrize("seed", range(4))
def test_engines_agree_on_random_instruction_sequences(seed):
    image = assemble(random_program(seed))
    for platform in PLATFORMS.values():
        result = call_on_both(image, Output(64), platform=platform, stats=seed >= 2)
        assert result.instructions > 2000
