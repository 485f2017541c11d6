import sys
import threading
import time
from operator import call

import pytest
import torch

from amtool import formats
from amtool.graphbanks.pipeline import postprocess
from amtool.model.parser import Parser
from amtool.network.predictor_pool import PredictorPool
from amtool.network.turns import out_of_turn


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
            with out_of_turn():
                both.wait()
            return batch, identity, torch.get_num_threads()

        return predict

    batches, owners, threads = zip(
        *PredictorPool(predictor, max_workers=2).map(call, "abcd"), strict=True
    )
    assert ("".join(batches), len(set(owners)), set(threads)) == ("abcd", 2, {2})
    assert (torch.get_num_threads(), sys.getswitchinterval()) == (4, pytest.approx(0.005))


def test_one_worker_at_a_time_runs_python():
    running = []

    def predict(batch):
        running.append(batch)
        time.sleep(0.01)  # which frees the GIL, and not the turn
        together = len(running)
        running.remove(batch)
        return together

    assert PredictorPool(lambda: predict, max_workers=2).map(call, "abcd") == [1] * 4


def test_an_error_in_a_worker_reaches_the_caller_and_leaves_no_thread():
    with pytest.raises(ZeroDivisionError):
        PredictorPool(lambda: lambda batch: 1 / batch, max_workers=2).map(call, [1, 0, 2])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("amtool_")]


def test_the_number_of_workers_changes_no_parse(tiny_model, fixtures):
    corpus, parser = list(formats.read(fixtures / "eds/train.mrp")), Parser.load(tiny_model)
    together = list(parser.parse(corpus, batch_size=4))
    parser.pool.max_workers = 1
    assert list(parser.parse(corpus, batch_size=4)) == together
    assert list(parser.parse(corpus, graphs=True)) == list(map(postprocess, together))
