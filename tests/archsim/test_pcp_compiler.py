from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archsim import Mismatch
from archsim.pcp import Pcp, compile_program, execute
from archsim.pcp.microinstructions import Repeat
from pairing_ref import get_curve
from pairing_ref.errors import InputError
from pairing_ref.program import BLANK, Kind, Level, Operation, Routine, record

P = 2**61 - 1
BN158 = get_curve("bn158")


@pytest.fixture(scope="module")
def device():
    return Pcp().open_device(BN158)


@st.composite
def programs(draw):
    inputs, steps = draw(st.integers(1, 4)), []
    arities = {Kind.ADD: 2, Kind.SUB: 2, Kind.MUL: 2, Kind.CONSTANT: 0}
    arities |= {Kind.NEG: 1, Kind.SCALE: 1, Kind.REDUCE: 1}
    for defined in range(inputs, inputs + draw(st.integers(1, 40))):
        kind = draw(st.sampled_from(list(arities)))
        operands = tuple(draw(st.integers(0, defined - 1)) for _ in range(arities[kind]))
        large = st.integers(0, P - 1) if kind is Kind.CONSTANT else st.integers(-4096, 4096)
        steps.append(Operation(kind, operands, draw(st.integers(-3, 15) | large)))
    outputs = draw(st.lists(st.integers(0, inputs + len(steps) - 1), min_size=1, max_size=12))
    return Routine("main", Level.PAIRING, inputs, tuple(steps), tuple(outputs))


@given(programs(), st.integers(1, 5), st.integers(1, 3), st.randoms(use_true_random=False))
def test_microcode_computes_any_field_program(program, multipliers, adders, rng):
    inputs = [rng.randrange(P) for _ in range(program.inputs)]
    microcode = compile_program(program, P, Pcp(multipliers=multipliers, adders=adders))
    assert list(execute(microcode, inputs).outputs) == program.replay(inputs, P)


def test_a_program_larger_than_the_memory_is_split_into_packs():
    def long(x, y):
        for k in range(2, 450):
            x, y = (x * y + k * x).reduce(), x - y
        return x, y

    program = record(long, BLANK, BLANK)
    microcode = compile_program(program, P)
    assert len(microcode.packs) > 1
    assert list(execute(microcode, [3, 5]).outputs) == program.replay([3, 5], P)


def test_a_chain_of_dependent_products_is_cut_to_fit():
    def squares(x):
        for _ in range(600):
            x = x.square()
        return x

    outcome = execute(compile_program(record(squares, BLANK), P), [3])
    assert outcome.outputs == (pow(3, 2**600, P),)


def test_every_operation_matches_the_oracle(device):
    for operation in device.operations:
        run = device.bench(operation)
        assert run.cycles == run.compute_cycles + run.load_cycles + run.command_cycles
        assert run.compute_cycles >= run.products * 38 / 3


def test_a_call_takes_and_gives_oracle_values(device):
    assert device.call("pairing", 5 * BN158.g1, 7 * BN158.g2).value == BN158.gt**35
    assert device.call("FP_MUL", 6, 7).value == 42


def test_runs_of_equal_steps_become_loops(device):
    packs = device.microcode("pairing").packs
    assert any(isinstance(word, Repeat) for pack in packs for word in pack.code.words)


def test_the_listing_has_every_word_and_routine(device):
    microcode, lines = device.microcode("pairing"), device.listing("pairing").splitlines()
    assert sum(line.startswith(" ") for line in lines) == microcode.words
    assert {f"{name}:" for name in microcode.routines} <= set(lines)


def test_a_256_bit_curve_with_an_m_type_twist_is_served():
    curve = get_curve("bn_p256")
    assert (curve.p.bit_length(), curve.twist) == (256, "M")
    assert Pcp().open_device(curve).call("pairing", curve.g1, curve.g2).value == curve.gt


def test_inversions_within_steps_and_batches_of_them_compile():
    curve = get_curve("bn:u=2968")
    program = curve.programs.pairing("optimal_ate", "affine", "exact", "karabina")
    outcome = execute(compile_program(program, curve.p), curve.g1.to_ints() + curve.g2.to_ints())
    assert outcome.outputs == curve.gt.to_ints()


def test_more_multipliers_give_fewer_cycles():
    devices = [Pcp(multipliers=count).open_device(BN158) for count in (1, 2, 3, 6)]
    cycles = [device.bench("line-mul").cycles for device in devices]
    assert cycles == sorted(set(cycles), reverse=True)


def test_wrong_microcode_is_a_mismatch(monkeypatch):
    device = Pcp().open_device(BN158)
    right = device.microcode("fp2-mul")
    monkeypatch.setattr(device, "microcode", lambda _: replace(right, outputs=right.outputs[::-1]))
    with pytest.raises(Mismatch, match="fp2-mul on pcp"):
        device.bench("fp2-mul")


def test_unusable_requests_name_their_cause(device):
    with pytest.raises(InputError, match="up to 256 bits"):
        Pcp().open_device("bls12-381")
    with pytest.raises(InputError, match="up to 256 bits"):
        compile_program(BN158.programs.fermat_inverse(), 2**521 - 1)
    with pytest.raises(InputError, match="multipliers must be an integer from 1 to 16"):
        Pcp(multipliers=0)
    with pytest.raises(InputError, match="finite point"):
        device.call("pairing", BN158.G1.infinity, BN158.g2)
    with pytest.raises(InputError, match="takes 2 inputs"):
        device.call("fp-add", 1)
    with pytest.raises(InputError, match="cyclotomic"):
        device.call("exp-by-t-cyclotomic", 2)
