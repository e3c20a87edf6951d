"""Exceptions, SysTick and sleep."""

from dataclasses import replace

import pytest

from archsim import Machine, Peripheral, get_platform
from tests.archsim.support import ENGINES, assemble, call_on_both, fault_on_both

SYSTICK = "ldr r3, =0xe000e010"


def with_handlers(body, **handlers):
    numbers = {"svc": 11, "pendsv": 14, "systick": 15, "irq3": 19}
    code = "\n".join(f".thumb_func; on_{name}: {text}" for name, text in handlers.items())
    table = "\n".join(f".org {4 * numbers[name]}; .word on_{name}" for name in handlers)
    return f'{body}\n{code}\n.section .vectors, "a"\n{table}'


@pytest.mark.parametrize(("core", "cycles"), [("cortex-m0plus", 36), ("cortex-m0", 40)])
def test_svc_costs_an_entry_and_a_return(core, cycles):
    program = with_handlers(
        "movs r0, #1; svc #0; bx lr", svc="movs r0, #7; str r0, [sp]; nop; bx lr"
    )
    result = call_on_both(program, core=core)
    assert (result.return_value, result.cycles) == (7, cycles)


def test_an_exception_keeps_flags_and_a_misaligned_stack():
    body = "push {lr}; cmp r0, r0; svc #0; mrs r1, xpsr; adds r0, r1; pop {pc}"
    handler = "mov r1, sp; lsls r1, #29; mrs r0, ipsr; adds r0, r1; str r0, [sp]; bx lr"
    assert call_on_both(with_handlers(body, svc=handler)).return_value == 0x6000_0000 + 11


def test_a_handler_runs_on_the_main_stack_and_returns_to_the_process_stack():
    body = """ldr r1, =0x20001000; msr psp, r1; movs r1, #2; msr control, r1; isb
        svc #0; add r0, sp; bx lr"""
    handler = "mrs r1, psp; mrs r0, msp; mov r2, sp; subs r0, r2; add r0, lr; str r0, [r1]; bx lr"
    assert call_on_both(with_handlers(body, svc=handler)).return_value == 0x2000_1000 - 3


def test_systick_measures_what_the_simulator_counts():
    body = f"""{SYSTICK}; ldr r1, =0xffffff; str r1, [r3, #4]; movs r1, #5; str r1, [r3]
        ldr r2, [r3, #8]; 1: subs r0, #1; bne 1b; ldr r1, [r3, #8]; subs r0, r2, r1; bx lr"""
    short, long = call_on_both(body, 1), call_on_both(body, 1001)
    assert short.return_value == 2 + 2
    assert long.return_value - short.return_value == long.cycles - short.cycles == 3000


def test_wfi_sleeps_until_each_systick_interrupt():
    body = f"""{SYSTICK}; ldr r1, =999; str r1, [r3, #4]; movs r1, #7; str r1, [r3]
        1: wfi; cmp r4, r0; bne 1b; movs r0, r4; bx lr"""
    program = with_handlers(body, systick="adds r4, #1; bx lr")
    once, often = call_on_both(program, 1), call_on_both(program, 6)
    assert (often.return_value, often.cycles - once.cycles) == (6, 5 * 1000)


def test_primask_holds_an_exception_until_it_is_cleared():
    body = """cpsid i; ldr r3, =0xe000ed04; ldr r1, =1 << 28; str r1, [r3]
        movs r4, #1; cpsie i; movs r4, #2; movs r0, r5; bx lr"""
    assert call_on_both(with_handlers(body, pendsv="movs r5, r4; bx lr")).return_value == 1


@pytest.mark.parametrize(("svc_priority", "order"), [(0x80, 0x132), (0, 0x123)])
def test_only_a_higher_priority_preempts(svc_priority, order):
    body = f"""ldr r3, =0xe000ed1c; ldr r1, ={svc_priority << 24}; str r1, [r3]
        svc #0; movs r0, r4; bx lr"""
    svc = """movs r4, #1; ldr r3, =0xe000ed04; ldr r1, =1 << 28; str r1, [r3]
        lsls r4, #4; adds r4, #2; bx lr"""
    program = with_handlers(body, svc=svc, pendsv="lsls r4, #4; adds r4, #3; bx lr")
    assert call_on_both(program).return_value == order


class Alarm(Peripheral):
    base, irq = 0x5000_0000, 3

    def write(self, offset, value, port):
        self.left, self.busy = value, True

    def tick(self, port):
        self.left -= 1
        if not self.left:
            self.busy = False
            port.interrupt()


@pytest.mark.parametrize("idle", ["wfi", "1: cmp r4, #0; beq 1b"])
def test_a_peripheral_interrupts_through_its_line(idle):
    platform = replace(get_platform("cortex-m0plus"), peripherals=(Alarm(),))
    body = f"""ldr r3, =0xe000e100; movs r1, #8; str r1, [r3]; ldr r3, ={Alarm.base}; str r0, [r3]
        {idle}; movs r0, r4; bx lr"""
    program = with_handlers(body, irq3="mrs r4, ipsr; bx lr")
    soon, late = (call_on_both(program, delay, platform=platform) for delay in (30, 330))
    assert (late.return_value, late.cycles - soon.cycles) == (19, 300)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_call_starts_in_thread_mode_after_one_that_ended_in_a_handler(engine):
    image = assemble(with_handlers("svc #0; mrs r0, ipsr; bx lr", svc="bx lr"))
    with Machine("cortex-m0plus", image, engine=engine) as machine:
        first = machine.call("f")
        machine.call("f", until="on_svc")
        again = machine.call("f")
    assert (again.return_value, again.cycles) == (0, first.cycles)


def test_an_exception_without_a_handler_is_a_fault():
    program = with_handlers("svc #0; bx lr", systick="bx lr")
    assert "exception 11 has no handler" in str(fault_on_both(program))


def test_semihosting_prints_and_exits_but_opens_no_host_file():
    body = """movs r0, #4; adr r1, text; bkpt #0xab
        movs r0, #1; adr r1, open; bkpt #0xab; negs r2, r0
        ldr r1, =0x20026; push {r1, r2}; mov r1, sp; movs r0, #0x20; bkpt #0xab; udf #0
        .align 2; open: .word text, 0, 9; text: .asciz "README.md"; .align 2"""
    result = call_on_both(body)
    assert (result.console, result.exit_code) == (b"README.md", 1)
