import threading

import pytest
import torch
from torch import backends

from amtool.model.parser import Parser
from amtool.network import float32
from amtool.network.float32 import true_float32

pytestmark = pytest.mark.skipif(not hasattr(backends, "fp32_precision"), reason="an old torch")
CUDA = torch.device("cuda", 0)


def on_cuda():
    operations = backends.cudnn.rnn, backends.cudnn.conv, backends.cuda.matmul
    return [operation.fp32_precision for operation in operations]


@pytest.fixture
def lax_products():
    """As in a program that has traded precision for speed."""
    torch.set_float32_matmul_precision("medium")
    yield
    torch.set_float32_matmul_precision("highest")
    backends.cuda.matmul.fp32_precision = backends.mkldnn.matmul.fp32_precision = "none"


def test_tf32_is_off_inside_and_torchs_defaults_are_back_after_an_error():
    before = on_cuda(), backends.cudnn.fp32_precision
    with pytest.raises(ZeroDivisionError), true_float32(CUDA):
        assert on_cuda() == ["ieee"] * 3
        raise ZeroDivisionError
    assert (on_cuda(), backends.cudnn.fp32_precision) == before
    assert backends.cudnn.allow_tf32  # which raises if the switches are left at odds


def test_the_callers_own_choice_comes_back(lax_products):
    with true_float32(CUDA):
        assert on_cuda() == ["ieee"] * 3
    assert (on_cuda()[2], torch.get_float32_matmul_precision()) == ("tf32", "medium")


def test_a_thread_that_ends_first_leaves_the_other_its_float32():
    before, entered, done = on_cuda(), threading.Event(), threading.Event()

    def compute():
        with true_float32(CUDA):
            entered.set()
            done.wait(30)

    thread = threading.Thread(target=compute)
    thread.start()
    entered.wait(30)
    with true_float32(CUDA):
        done.set()
        thread.join()
        assert on_cuda() == ["ieee"] * 3
    assert on_cuda() == before


def test_the_switches_of_an_older_torch_are_set_and_put_back(lax_products):
    with float32._forbid_tf32("cuda"):
        assert not backends.cudnn.allow_tf32 and not backends.cuda.matmul.allow_tf32
    assert backends.cudnn.allow_tf32 and backends.cuda.matmul.allow_tf32


def test_the_lstm_of_a_parser_runs_in_true_float32(tiny_model, lax_products):
    parser, seen = Parser.load(tiny_model, device="cpu"), set()
    lstm = parser.model.network.encoder.shared.layers[0].rightward.lstm
    lstm.register_forward_hook(lambda *_: seen.add(backends.mkldnn.matmul.fp32_precision))
    parser.parse_text("Owls sing.")
    assert (seen, backends.mkldnn.matmul.fp32_precision) == ({"ieee"}, "bf16")
