import sys
import threading
from operator import call

import pytest
import torch

from amtool import formats
from amtool.graphbanks.pipeline import postprocess
from amtool.model.parser import Parser
from amtool.network.predictor_pool import PredictorPool


@pytest.fixture(autouse=True)
def four_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(4)
    yield
    torch.set_num_threads(before)


def test_two_workers_run_at_once_each_on_half_of_the_threads():
    both = threading.Barrier(2, timeout=30)

    def predictor():
        identity = object()

        def predict(batch):
            both.wait()
            return batch, identity, torch.get_num_threads()

        return predict

    batches, owners, threads = zip(
        *PredictorPool(predictor, max_workers=2).map(call, tuple, "abcd"), strict=True
    )
    assert ("".join(batches), len(set(owners)), set(threads)) == ("abcd", 2, {2})
    assert (torch.get_num_threads(), sys.getswitchinterval()) == (4, pytest.approx(0.005))


def test_a_batch_is_finished_in_the_calling_thread_while_the_workers_go_on():
    first_is_finished = threading.Event()

    def predict(batch):
        return batch == "last" or first_is_finished.wait(timeout=30)

    def finish(result):
        first_is_finished.set()
        return result, threading.current_thread()

    results = PredictorPool(lambda: predict, max_workers=2).map(call, finish, ["a", "b", "last"])
    assert results == [(True, threading.current_thread())] * 3


def test_an_error_in_a_worker_reaches_the_caller_and_leaves_no_thread():
    with pytest.raises(ZeroDivisionError):
        PredictorPool(lambda: lambda batch: 1 / batch, max_workers=2).map(call, str, [1, 0, 2])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("amtool_")]


def test_the_number_of_workers_changes_no_parse(tiny_model, fixtures):
    corpus, parser = list(formats.read(fixtures / "eds/train.mrp")), Parser.load(tiny_model)
    together = list(parser.parse(corpus, batch_size=4))
    parser.pool.max_workers = 1
    assert list(parser.parse(corpus, batch_size=4)) == together
    assert list(parser.parse(corpus, graphs=True)) == list(map(postprocess, together))
