from dataclasses import replace

import pytest

from archsim import Device, Mismatch, get_platform
from pairing_ref import get_curve
from pairing_ref.errors import InputError


def test_a_call_returns_oracle_values():
    bn = get_curve("bn158")
    run = Device("dropin", bn).call("g1-mul", bn.g1, 5)
    assert run.value == 5 * bn.g1
    assert f"{run.cycles:,}" in run._repr_html_()


def test_cycles_include_the_callers_bl():
    device = Device("cortex-m0plus", "bn158")
    operation = device.firmware.operations["fp-add"]
    bare = device.machine.call(operation.symbol, *operation.arguments(1, 2))
    assert device.call("fp-add", 1, 2).cycles == bare.cycles + 3


def test_a_wrong_result_never_gets_a_cycle_count():
    broken = Device(replace(get_platform("mac"), extensions=()), "bn158")
    with pytest.raises(Mismatch, match="fp-mul on mac disagrees with the oracle"):
        broken.bench("fp-mul")


@pytest.mark.parametrize(("platform", "operation"), [("mac", "fp-inv"), ("dropin", "fp2-inv")])
def test_engines_agree_on_real_firmware(platform, operation):
    native, python = (
        Device(platform, "bn158", engine=engine).bench(operation, stats=True)
        for engine in ("native", "python")
    )
    assert replace(native, host_seconds=0) == replace(python, host_seconds=0)


def test_a_twist_point_outside_g2_is_the_callers_mistake():
    bn = get_curve("bn158")
    outside = next(point for point in bn.G2.curve_points() if not point.is_in_subgroup())
    with pytest.raises(InputError, match="subgroup"):
        Device("dropin", bn).call("g2-mul", outside, 5)
