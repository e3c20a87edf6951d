"""`bench` and `sweep` on the two platforms that have no Thumb CPU."""

import json
from io import BytesIO

import pytest
from click.testing import CliRunner
from vcd.reader import TokenKind, tokenize

from experiments.cli import main

PCP = ["--platform", "pcp", "--curve", "bn126"]
MALU = ["--platform", "malu", "--curve", "ss163"]


def pairsim(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def changes(path, signal):
    """Return a signal's values by cycle, as an outside reader of VCD finds them."""
    found, scope, cycle, code = {}, None, 0, None
    for token in tokenize(BytesIO(path.read_bytes())):
        if token.kind is TokenKind.SCOPE:
            scope = token.scope.ident
        elif token.kind is TokenKind.VAR and f"{scope}.{token.var.reference}" == signal:
            code = token.var.id_code
        elif token.kind is TokenKind.CHANGE_TIME:
            cycle = token.time_change
        elif token.kind is TokenKind.CHANGE_VECTOR and token.vector_change.id_code == code:
            found[cycle] = token.vector_change.value
    return {cycle: value for cycle, value in found.items() if isinstance(value, int)}


@pytest.mark.parametrize(("platform", "unit"), [(PCP, "multiplier"), (MALU, "malu")])
def test_bench_reports_the_fields_of_every_platform(platform, unit):
    record = json.loads(pairsim("bench", "fp-inv", *platform, "--stats", "--format", "json").stdout)
    assert record.keys() >= {"cycles", "instructions", "ram_bytes", "rom_bytes", "host_seconds"}
    assert record["verified"]
    assert 0 < record[f"{unit}_utilisation"] < 1


def test_a_listing_follows_the_figures():
    assert "mul0 = [b0+0] * [b0+1]" in pairsim("bench", "fp-mul", *PCP, "--listing").stdout
    assert "r0 = r0 * r1" in pairsim("bench", "fp-mul", *MALU, "--listing").stdout


def test_the_waveform_shows_a_multipliers_interval_and_latency(tmp_path):
    assert pairsim("bench", "fp-mul", *PCP, "--vcd", tmp_path / "pcp.vcd").exit_code == 0
    *_, started, freed = changes(tmp_path / "pcp.vcd", "mul0.busy")
    *_, finished = changes(tmp_path / "pcp.vcd", "mul0.output")
    assert (freed - started, finished - started) == (38, 43)


def test_the_waveform_shows_the_multiplier_shifting_out_within_its_window(tmp_path):
    path = tmp_path / "malu.vcd"
    assert pairsim("bench", "fp-mul", *MALU, "--vcd", path, "--window", "10:20").exit_code == 0
    r0 = changes(path, "ring.r0")
    assert list(r0) == list(range(10, 20))
    assert r0[11] == 2 * r0[10] % 2**163


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*PCP, "--profile"], "need a Thumb CPU"),
        ([*PCP, "--core", "ches2014"], "`core` does not apply"),
        ([*MALU, "--firmware", "tuned"], "`firmware` does not apply"),
        (["--platform", "malu", "--curve", "bn254"], "ss163 only"),
        (["--platform", "pcp:adders=0", "--curve", "bn254"], "from 1 to 8"),
    ],
)
def test_what_does_not_apply_is_refused(arguments, message):
    result = pairsim("bench", "fp-mul", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("operation", "platform", "parameter"),
    [("fp2-mul", PCP, "multipliers"), ("fp-mul", MALU, "malus")],
)
def test_sweep_varies_the_number_of_units(operation, platform, parameter):
    options = ["--vary", f"{parameter}=1,2,3", "--no-journal", "--jobs", 1, "--format", "csv"]
    header, *rows = pairsim("sweep", operation, *platform, *options).stdout.splitlines()
    cycles = [int(row.split(",")[header.split(",").index("cycles")]) for row in rows]
    assert cycles[0] > cycles[1] > cycles[2]
