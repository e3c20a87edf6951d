"""The drop-in's datapath against integer arithmetic, and its manners on the bus."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archsim import DropIn, Machine, Output, Probe, get_platform
from archsim.dropin.schedules import Scheduler
from isa.dropin import BASE, Command, Register, workspace_words
from tests.archsim.support import ENGINES, assemble, call_on_both, fault_on_both

MODULI = [
    0x24012003AF565BE6394AC09E1E2D54A04C50525B,
    2**160 - 2**31 - 1,
    2**255 - 19,
    2**256 - 2**224 + 2**192 + 2**96 - 1,
    2**256 - 189,
    2**64 - 59,
]
WAIT = f"1: ldr r1, [r4, #{Register.STATUS}]; cmp r1, #0; bne 1b"


def driver(before="", meanwhile="", wait=WAIT):
    """Return f(result, a, b, command, workspace, length). It leaves RES in r6."""
    return f"""push {{r4-r6, lr}}; ldr r4, ={BASE}
        ldr r5, [sp, #16]; str r5, [r4, #{Register.WORKSPACE}]
        ldr r5, [sp, #20]; str r5, [r4, #{Register.LENGTH}]
        {before}
        movs r6, r0; movs r5, r4; stm r5!, {{r0-r3}}
        {meanwhile}
        {wait}
        movs r0, r6; pop {{r4-r6, pc}}"""


def arguments(command, p, a, b):
    length = -(-p.bit_length() // 32)

    def encode(*values):
        return b"".join(value.to_bytes(4 * length, "little") for value in values)

    workspace = encode(p, pow(p, -1, 2**32)).ljust(4 * workspace_words(length), b"\0")
    return Output(8 * length), encode(*a), encode(*b), command, workspace, length


def expected(command, p, a, b):
    length = -(-p.bit_length() // 32)
    (a0, a1), (b0, b1), r = a, b, pow(2, -32 * length, p)
    values = {
        Command.FP_ADD: [a0 + b0],
        Command.FP_SUB: [a0 - b0],
        Command.FP_MUL: [a0 * b0 * r],
        Command.FP2_ADD: [a0 + b0, a1 + b1],
        Command.FP2_SUB: [a0 - b0, a1 - b1],
        Command.FP2_MUL: [(a0 * b0 - a1 * b1) * r, (a0 * b1 + a1 * b0) * r],
        Command.FP2_SQR: [(a0 * a0 - a1 * a1) * r, 2 * a0 * a1 * r],
    }[command]
    return b"".join((value % p).to_bytes(4 * length, "little") for value in values)


def variant(multiplier="32x16", ports=1, arbitration="cpu-first", operand_bits=256):
    peripherals = (DropIn(multiplier, operand_bits),)
    return replace(
        get_platform("dropin"), peripherals=peripherals, ram_ports=ports, arbitration=arbitration
    )


@cache
def native_machine(multiplier, ports, alias):
    return Machine(variant(multiplier, ports), assemble(driver(before=alias)))


@st.composite
def problems(draw):
    p = draw(st.sampled_from(MODULI))
    ones = (1 << p.bit_length() - 1) - 1
    element = st.sampled_from([0, 1, p - 1, p - 2, ones, p // 2 + 1]) | st.integers(0, p - 1)
    return p, draw(st.tuples(element, element)), draw(st.tuples(element, element))


SAMPLE = MODULI[0], (MODULI[0] - 1, 3**90), (5**60, MODULI[0] - 7)


@pytest.mark.parametrize("ports", [1, 2])
@pytest.mark.parametrize("multiplier", ["32x8", "32x16", "32x32"])
@given(problems(), st.sampled_from(["", "movs r0, r1", "movs r0, r2"]))
def test_every_command_is_right_even_in_place(multiplier, ports, problem, alias):
    machine = native_machine(multiplier, ports, alias)
    for command in Command:
        wanted = expected(command, *problem)
        result = machine.call("f", *arguments(command, *problem))
        assert machine.read(result.return_value, len(wanted)) == wanted


@pytest.mark.parametrize("arbitration", ["cpu-first", "peripheral-first", "alternate"])
@pytest.mark.parametrize(("multiplier", "ports"), [("32x16", 1), ("32x8", 1), ("32x32", 2)])
def test_engines_agree_while_the_cpu_contends_for_ram(multiplier, ports, arbitration):
    traffic = "movs r2, #40; 2: push {r0, r1, r3}; pop {r0, r1}; pop {r3}; subs r2, #1; bne 2b"
    platform = variant(multiplier, ports, arbitration)
    inputs = arguments(Command.FP2_MUL, *SAMPLE)
    result = call_on_both(driver(meanwhile=traffic), *inputs, platform=platform, stats=True)
    assert result.outputs[0] == expected(Command.FP2_MUL, *SAMPLE)
    assert (result.activity["dropin"].stalled == 0) == (arbitration == "peripheral-first")


def test_cpu_traffic_delays_the_dropin_by_exactly_the_contended_cycles():
    schedule = Scheduler(5).command(Command.FP_MUL)
    # The STM starts the drop-in with its last beat, so the next instruction begins in its cycle 1.
    traffic = "push {r0-r3}; pop {r0-r3}; .rept 30; ldr r1, [sp]; nop; .endr; .rept 30; nop; .endr"
    traffic += "; push {r0-r3}; pop {r0-r3}"
    taken = {*range(1, 5), *range(6, 10), *range(11, 101, 3), *range(131, 135), *range(136, 140)}
    cycle = contended = 0
    for word in schedule:
        while word.accesses and cycle in taken:
            cycle, contended = cycle + 1, contended + 1
        cycle += 1
    inputs = arguments(Command.FP_MUL, *SAMPLE)
    quiet = call_on_both(driver(), *inputs, platform="dropin")
    busy = call_on_both(driver(meanwhile=traffic), *inputs, platform="dropin")
    assert contended > 30
    assert quiet.activity["dropin"] == (len(schedule), 0)
    assert busy.activity["dropin"] == (len(schedule) + contended, contended)
    assert busy.outputs == quiet.outputs


def test_results_reach_ram_only_as_the_datapath_stores_them():
    result = call_on_both(driver(wait=""), *arguments(Command.FP_MUL, *SAMPLE), platform="dropin")
    assert result.outputs[0] == bytes(40)


def test_longer_operands_get_a_wider_accumulator():
    p = 2**448 - 2**224 - 1
    problem = p, (p - 1, p - 2), (p - 1, p - 1)
    inputs = arguments(Command.FP2_MUL, *problem)
    result = call_on_both(driver(), *inputs, platform=variant(operand_bits=448))
    assert result.outputs[0] == expected(Command.FP2_MUL, *problem)
    assert (DropIn().accumulator_bits, DropIn(operand_bits=448).accumulator_bits) == (68, 69)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"before": "movs r1, #64"}, "OPA is 0x00000040, which is not 5 aligned words of RAM"),
        ({"before": "adds r0, #2"}, "RES is 0x2000"),
        ({"before": "ldr r2, =0x2000fff0"}, "OPB is 0x2000fff0"),
        ({"before": "movs r3, #9"}, "no command 0x9"),
        ({"before": f"movs r5, #9; str r5, [r4, #{Register.LENGTH}]"}, "LENGTH is 9 words"),
        ({"meanwhile": f"str r3, [r4, #{Register.CONTROL}]"}, "CONTROL while it is busy"),
        ({"meanwhile": "ldr r3, [r4, #64]"}, "0x40000040 (unmapped)"),
    ],
)
def test_misuse_is_a_clear_fault(changes, message):
    inputs = arguments(Command.FP_MUL, *SAMPLE)
    fault = fault_on_both(driver(**changes), *inputs, platform="dropin")
    assert message in fault.problem
    assert fault.site.symbol.startswith("f+")


class Recorder(Probe):
    watches_bus = True
    window = range(40, 100)

    def start(self, machine):
        self.steps, self.transfers, self.ticks = [], [], []

    def observe(self, batch):
        self.steps += batch.steps.tolist()
        self.transfers += batch.transfers
        self.ticks += batch.ticks


def test_a_probe_sees_the_same_under_both_engines_and_changes_nothing():
    inputs, image = arguments(Command.FP_MUL, *SAMPLE), assemble(driver())
    unobserved = call_on_both(image, *inputs, platform="dropin")
    first, second = Recorder(), Recorder()
    for engine, probe in zip(ENGINES, (first, second), strict=True):
        result = Machine("dropin", image, engine=engine).call("f", *inputs, probes=[probe])
        assert (result.cycles, result.outputs) == (unobserved.cycles, unobserved.outputs)
    assert vars(first) == vars(second)
    assert all(step[0] in Recorder.window for step in first.steps)
    assert {transfer.master for transfer in first.transfers} == {"cpu", "dropin"}
    cycles = [tick.cycle for tick in first.ticks]
    assert cycles == list(range(cycles[0], cycles[0] + 60))
