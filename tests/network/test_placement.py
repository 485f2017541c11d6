"""A parser on a simulated GPU, which notes what is moved to it and computes on the CPU."""

import pickle
from types import SimpleNamespace

import pytest
import torch

import amtool
from amtool.errors import AmtoolError
from amtool.model.parser import Parser
from amtool.network import precision
from amtool.network.model import Network

TEXT = "The cat sleeps."


@pytest.fixture
def gpu(monkeypatch):
    gpu = SimpleNamespace(count=2, forked=False, full=False, holds=[], ran=[])
    forward = Network.forward

    def to(network, device):
        assert not gpu.forked
        if gpu.full:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        gpu.holds.append(str(device))
        network.simulated = str(device)
        return network

    def noting(network, *arguments):
        gpu.ran.append(getattr(network, "simulated", "cpu"))
        return forward(network, *arguments)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu.count > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpu.count)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))
    monkeypatch.setattr(torch.cuda, "_is_in_bad_fork", lambda: gpu.forked)
    monkeypatch.setattr(Network, "to", to)
    monkeypatch.setattr(Network, "forward", noting)
    return gpu


def test_the_network_goes_to_the_gpu_once_and_only_in_a_process_that_parses(gpu, tiny_model):
    parser = Parser.load(tiny_model)
    assert gpu.holds == []
    parser.parse_text(TEXT), parser.parse_text(TEXT)
    assert (gpu.holds, gpu.ran) == (["cuda:0"], ["cuda:0"] * 2)


def test_a_pickle_is_tied_to_no_device(gpu, tiny_model):
    parser = Parser.load(tiny_model)
    expected, pickled = parser.parse_text(TEXT), pickle.dumps(parser)
    assert pickle.loads(pickled).parse_text(TEXT) == expected
    gpu.count = 0
    assert pickle.loads(pickled).parse_text(TEXT) == expected
    assert gpu.ran == ["cuda:0", "cuda:0", "cpu"]


def test_a_pickle_for_a_named_gpu_says_that_it_is_missing(gpu, tiny_model):
    pickled = pickle.dumps(Parser.load(tiny_model, device="cuda:1"))
    gpu.count = 1
    with pytest.raises(AmtoolError, match=r"no device cuda:1 .*the last that it sees is cuda:0"):
        pickle.loads(pickled)


def test_after_a_fork_auto_is_the_cpu_and_a_named_gpu_names_the_cause(gpu, tiny_model):
    automatic, named = Parser.load(tiny_model), Parser.load(tiny_model, device="cuda")
    expected = automatic.parse_text(TEXT)
    gpu.forked = True
    assert automatic.parse_text(TEXT) == Parser.load(tiny_model).parse_text(TEXT) == expected
    assert gpu.ran == ["cuda:0", "cpu", "cpu"]
    with pytest.raises(AmtoolError, match=r"forked.*spawn"):
        named.parse_text(TEXT)


def test_int8_takes_the_cpu_and_its_remedy_works(gpu, tiny_model, monkeypatch):
    monkeypatch.setattr(precision, "has_int8", lambda device: device.type == "cpu")
    assert amtool.load(tiny_model, precision="int8").parse(TEXT).graph.nodes
    assert (gpu.holds, gpu.ran) == ([], ["cpu"])
    with pytest.raises(AmtoolError, match=r"only on a CPU.*or device='cpu'"):
        amtool.load(tiny_model, precision="int8", device="cuda")
    monkeypatch.setattr(precision, "has_int8", lambda device: False)
    with pytest.raises(AmtoolError, match=r"give --precision float32 or bfloat16$"):
        Parser.load(tiny_model, precision="int8", device="cuda")


def test_a_model_that_does_not_fit_is_one_line(gpu, tiny_model):
    gpu.full = True
    with pytest.raises(AmtoolError, match="cuda:0 is out of memory for the model"):
        Parser.load(tiny_model).parse_text(TEXT)
