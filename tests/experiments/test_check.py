import json
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from experiments.cli import main
from pairing_ref import get_curve

ADAPTER = Path(__file__).parents[2] / "examples" / "py_ecc_adapter.py"
P = get_curve("bn158").p
FIELD_PROGRAM = f"""
import os, sys, time
p = {P}
input()
print("# ready\\nok", flush=True)
for line in sys.stdin:
    op, *words = line.split()
    x, y = (int(word, 16) for word in words) if op in ("fp_add", "fp_mul") else (None, None)
    print({{}} if op == "fp_mul" else (x + y) % p if op == "fp_add" else "unsupported", flush=True)
"""


def check(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)])


def check_code(code, *options):
    command = shlex.join([sys.executable, "-S", "-c", code])
    return check("--curve", "bn158", "--exec", command, *options)


def failure_of(product, *options):
    result = check_code(FIELD_PROGRAM.format(product), "--format", "json", *options)
    assert result.exit_code == 1
    (failure,) = json.loads(result.stdout)["failures"]
    return failure


def test_a_failing_file_is_explained_in_words(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(f"name,x,y,expected\nfine,1,2,3\n\x1b[2Jwraps,{P - 1},2,{P + 1}\n")
    result = check(path, "--curve", "bn158", "--op", "fp_add")
    assert result.exit_code == 1
    assert "results.csv, line 3: fp_add on BN158 (?[2Jwraps)" in result.stdout
    assert "an unreduced value" in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_a_file_without_cases_is_an_error(tmp_path):
    (tmp_path / "empty.json").write_text('{"cases": []}')
    assert check(tmp_path / "empty.json").exit_code == check(tmp_path / "absent").exit_code == 2


@pytest.mark.parametrize("curve", ["alt_bn128", "bls12-381"])
def test_py_ecc_passes_through_its_adapter(curve):
    command = shlex.join([sys.executable, str(ADAPTER)])
    result = check("--curve", curve, "--exec", command, "--count", 4, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"]) == (0, 18 * 4)
    assert report["passed_by_op"]["optimal_ate"] == 4


def test_a_right_program_passes_and_its_gaps_are_listed():
    result = check_code(FIELD_PROGRAM.format("x * y % p"), "--op", "fp_mul", "--op", "fp_inv")
    assert result.exit_code == 0
    assert "not tested: fp_inv\n50 passed, 0 failed" in result.stdout


def test_the_lowest_failing_operation_comes_with_a_small_input():
    failure = failure_of("(x * y + (x >> 100 > 0)) % p")
    assert (failure["layer"], failure["op"]) == ("Fp", "fp_mul")
    assert failure["inputs"] == {"x": hex(2**100), "y": "0x0"}


def test_accepting_an_invalid_input_fails():
    failure = failure_of("x * y % p", "--invalid")
    assert failure["problem"] == "an invalid input was accepted"
    assert "not reduced" in failure["diagnosis"]


@pytest.mark.parametrize(
    ("product", "problem", "detail"),
    [
        ("1 // 0", "crash", "ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", "crash", "killed by signal 9"),
        ("time.sleep(600)", "hang", "no answer within 2 s"),
        ("'oops'", "garbage", "'oops'"),
        ("'1f'", "garbage", "write 0x before hex numbers"),
        ("'1,2'", "garbage", "expected 1 number"),
        ("'1' * 10**6", "garbage", "ran past"),
    ],
)
def test_a_misbehaving_program_is_reported_as_such(product, problem, detail):
    failure = failure_of(product, "--op", "fp_mul", "--timeout", 2 if problem == "hang" else 30)
    assert (failure["problem"], failure["place"]) == (problem, "fp_mul 0x0 0x0")
    assert detail in failure["diagnosis"]


def test_a_second_line_is_not_taken_for_the_next_answer():
    failure = failure_of(r"f'{x * y % p}\n0\n'", "--op", "fp_mul")
    assert failure["problem"] == "garbage"
    assert "'0' followed the previous answer" in failure["diagnosis"]


def test_a_program_that_tests_nothing_does_not_pass():
    assert check_code("pass").exit_code == 1
    assert "nothing was tested" in check_code(FIELD_PROGRAM.format(0), "--op", "fp_inv").stderr
    assert "cannot run" in check("--curve", "bn158", "--exec", "./no-such-program").stderr
