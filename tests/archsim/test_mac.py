from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archsim import Mac, Output, get_platform
from tests.archsim.support import call_on_both

words = st.sampled_from([0, 1, 2**31, 2**32 - 1]) | st.integers(0, 2**32 - 1)
MULTIPLY = """push {r4-r6}; ldm r1!, {r4-r6}; mov r8, r4; mov r9, r5; mov r10, r6
    ldr r4, [sp, #12]; msr control, r4; tst r2, r3
    mov r4, r8; mov r5, r9; mov r6, r10; stm r0!, {r4-r6}; mrs r0, control; pop {r4-r6}; bx lr"""


def accumulate(start, a, b, *, control=4, platform="mac"):
    arguments = Output(12), start.to_bytes(12, "little"), a, b, control
    result = call_on_both(MULTIPLY, *arguments, platform=platform)
    return int.from_bytes(result.outputs[0], "little"), result


@given(words, words, words, words, words)
def test_tst_accumulates_the_full_product_under_the_mode_bit(low, middle, high, a, b):
    start = high << 64 | middle << 32 | low
    total, result = accumulate(start, a, b)
    assert total == (start + a * b) % 2**96
    assert result.return_value == 4


@pytest.mark.parametrize(("platform", "control"), [("mac", 0), ("cortex-m0plus", 4)])
def test_tst_is_ordinary_without_the_mode_bit_or_the_extension(platform, control):
    total, result = accumulate(5, 6, 7, control=control, platform=platform)
    assert (total, result.return_value) == (5, 0)


def test_a_mac_sets_n_and_z_as_a_tst_does():
    body = "movs r2, #4; msr control, r2; tst r0, r1; mrs r0, apsr; lsrs r0, #30; bx lr"
    assert call_on_both(body, 1, 2, platform="mac").return_value == 0b01
    assert call_on_both(body, -1, -1, platform="mac").return_value == 0b10


def test_a_mac_takes_its_latency():
    slow = replace(get_platform("mac"), extensions=(Mac(latency=4),))
    plain, fast, slow = (accumulate(0, 2, 3, platform=p)[1] for p in ("cortex-m0plus", "mac", slow))
    assert plain.cycles == fast.cycles == slow.cycles - 3
