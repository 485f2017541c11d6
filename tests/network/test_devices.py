import pytest
import torch

from amtool.errors import AmtoolError
from amtool.network.devices import find_device


@pytest.mark.parametrize(("gpus", "expected"), [(0, "cpu"), (2, "cuda:0")])
def test_auto_takes_a_gpu_where_there_is_one(monkeypatch, gpus, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    assert str(find_device("auto")) == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [("tpu", "not a device"), ("cuda:x", "not a device"), ("cuda:99", "finds no device cuda:99")],
)
def test_a_device_that_is_not_there_is_refused(name, message):
    with pytest.raises(AmtoolError, match=message):
        find_device(name)
