import json

import pytest
from click.testing import CliRunner

from experiments.cli import main


def bench(*arguments):
    return CliRunner().invoke(main, ["bench", *arguments])


def report(operation, platform, *options):
    result = bench(operation, "--curve", "BN158", "--platform", platform, "--format=json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_report_keeps_the_contract_and_names_core_and_compiler():
    fields = report("FP_MUL", "DropIn", "--stats")
    assert {"cycles", "instructions", "ram_bytes", "rom_bytes", "host_seconds"} <= fields.keys()
    assert (fields["verified"], fields["core"]) == (True, "ches2014")
    assert fields["compiler"].startswith("clang")
    assert 0.5 < fields["ram_utilisation"] < 1
    assert 0.5 < fields["dropin_utilisation"] < 1


@pytest.mark.parametrize("platform", ["cortex-m0plus", "mac", "dropin"])
def test_neither_seed_nor_engine_moves_a_figure(platform):
    first = report("fp2-mul", platform, "--stats")
    second = report("fp2-mul", platform, "--stats", "--engine", "python", "--seed", "0x2a")
    assert first | {"host_seconds": 0} == second | {"host_seconds": 0}


def test_the_core_picks_the_timing_table():
    cycles = [
        report("fp-add", "mac", "--core", core)["cycles"] for core in ("cortex-m0plus", "ches2014")
    ]
    assert cycles[0] < cycles[1]


@pytest.mark.parametrize(
    ("operation", "curve", "platform", "message"),
    [
        ("paring", "bn158", "mac", "did you mean pairing?"),
        ("pairing", "bn256", "mac", "ambiguous"),
        ("pairing", "bn158", "m4", "choose from: cortex-m0plus, mac, dropin"),
    ],
)
def test_a_wrong_name_exits_with_2_and_the_choices(operation, curve, platform, message):
    result = bench(operation, "--curve", curve, "--platform", platform)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
