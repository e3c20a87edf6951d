"""Profiles of programs whose cycles were worked out from the timing table."""

import json
import re
import shutil
import subprocess

import pytest

from archsim import Fault, Machine, Profile
from firmware_loader.images import Image
from pairing_ref.errors import InputError
from tests.archsim.support import assemble, call_on_both


def functions(**bodies):
    """Return source for `f` and the functions that follow it, each with its size."""
    return "\n".join(
        f"{'' if name == 'f' else f'.thumb_func; {name}:'} {body}; .ltorg; .size {name}, . - {name}"
        for name, body in bodies.items()
    )


def profile_of(program, *arguments):
    profile = Profile()
    result = call_on_both(program, *arguments, probes=[profile])
    assert profile.cycles == result.cycles
    assert sum(cost.self_cycles for cost in profile.functions.values()) == result.cycles
    assert sum(cost.cycles for cost in profile.mix.values()) == result.cycles
    return profile


NESTED = functions(
    f="push {r4, lr}; bl g; bl h; pop {r4, pc}", g="push {lr}; bl h; pop {pc}", h="nop; bx lr"
)


def test_totals_and_stack_include_callees():
    profile = profile_of(NESTED)
    assert profile.functions == {"f": (1, 14, 29, 12), "g": (1, 9, 12, 4), "h": (2, 6, 6, 0)}
    assert profile.stack_bytes == 12
    assert profile.cycles_in("g", "h") == 15
    assert profile.mix == {"bl": (3, 9), "pop": (2, 9), "push": (2, 5), "bx": (2, 4), "nop": (2, 2)}


def test_a_misspelt_function_is_not_free():
    with pytest.raises(InputError, match="no symbol 'gg'"):
        profile_of(NESTED).cycles_in("gg")


def test_a_tail_call_is_a_call_that_returns_for_its_caller():
    program = functions(f="push {lr}; bl g; nop; pop {pc}", g="b h", h="nop; bx lr")
    assert profile_of(program).functions == {
        "f": (1, 10, 15, 4),
        "g": (1, 2, 5, 0),
        "h": (1, 3, 3, 0),
    }


def test_tail_calls_in_a_circle_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("archsim.probes.call_tree.MAX_DEPTH", 10)
    profile = profile_of(functions(f="subs r0, #1; bne g; bx lr", g="b f"), 1000)
    assert (profile.functions["f"].calls, profile.functions["g"].calls) == (1000, 999)


def test_recursion_counts_each_cycle_once():
    program = functions(
        f="push {lr}; bl g; pop {pc}", g="push {lr}; subs r0, #1; beq 1f; bl g; 1: pop {pc}"
    )
    assert profile_of(program, 5).functions["g"] == (5, 4 * 11 + 9, 4 * 11 + 9, 20)


def test_a_long_jump_by_bl_is_no_call_and_a_switch_helper_returns():
    program = functions(
        f="push {lr}; bl 1f; nop; 1: bl skip; udf #0; nop; pop {pc}",
        skip="movs r1, #2; add lr, r1; bx lr",
    )
    assert profile_of(program).functions == {"f": (1, 13, 17, 4), "skip": (1, 4, 4, 0)}


@pytest.mark.parametrize("period", [41, 43, 47])
def test_interrupts_change_no_other_functions_cost_wherever_they_strike(period):
    def program(control):
        start = f"ldr r3, =0xe000e010; ldr r1, ={period}; str r1, [r3, #4]; movs r1, #{control}"
        loop = "push {r4, lr}; 1: bl g; subs r0, #1; bne 1b; str r0, [r3]; pop {r4, pc}"
        code = functions(f=f"{start}; str r1, [r3]; {loop}", g="nop; b h", h="bx lr", tick="bx lr")
        return f'{code}\n.section .vectors, "a"; .org 60; .word tick'

    quiet, interrupted = profile_of(program(5), 50), profile_of(program(7), 50)
    tick = interrupted.functions.pop("tick")
    assert interrupted.functions == quiet.functions
    assert tick.calls > 20
    assert tick[1:] == (28 * tick.calls, 28 * tick.calls, 32)


def test_a_stripped_program_is_profiled_by_its_call_targets():
    profile = profile_of(NESTED)
    image, anonymous = assemble(NESTED), Profile()
    Machine("cortex-m0plus", Image("stripped", image.sections)).call(0, probes=[anonymous])
    named = {f"{image.address_of(name):#010x}": cost for name, cost in profile.functions.items()}
    assert anonymous.functions == named


def test_a_faulting_run_is_profiled_up_to_the_fault():
    profile, image = Profile(), assemble(functions(f="bl g", g="1: b 1b"))
    with pytest.raises(Fault):
        Machine("cortex-m0plus", image).call("f", probes=[profile], max_cycles=70_003)
    assert profile.functions["g"].self_cycles == 70_000


def test_tables_sum_to_the_total_and_keep_names_as_text():
    profile = profile_of(NESTED)
    assert re.search(r"\(2 more\) +15 +51.7%", profile.table(rows=1))
    assert profile.to_frame().loc["g", "total_cycles"] == 12
    assert profile.mix_frame()["cycles"].sum() == 29
    assert "<td>b&lt;cond&gt;</td>" in profile_of("beq 1f; 1: bx lr")._repr_html_()


def test_the_speedscope_file_nests_and_spans_the_run(tmp_path):
    profile_of(NESTED).save(tmp_path / "p.json")
    file = json.loads((tmp_path / "p.json").read_text())
    names = [frame["name"] for frame in file["shared"]["frames"]]
    events = [f"{e['type']}{names[e['frame']]}{e['at']}" for e in file["profiles"][0]["events"]]
    assert events == ["Of0", "Og0", "Oh0", "Ch3", "Cg12", "Oh12", "Ch15", "Cf29"]


@pytest.mark.skipif(not shutil.which("callgrind_annotate"), reason="needs valgrind")
def test_valgrind_reads_the_same_totals_from_the_callgrind_file(tmp_path):
    profile_of(NESTED).save(tmp_path / "callgrind.out")
    command = ["callgrind_annotate", "--inclusive=yes", "--threshold=100", "callgrind.out"]
    report = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert re.findall(r"(\d+) \(.*\?\?\?:(\w)", report) == [("29", "f"), ("12", "g"), ("6", "h")]
