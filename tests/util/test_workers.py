import multiprocessing
import os
import subprocess
import sys
import threading
import time

import pytest

from amtool.errors import AmtoolError
from amtool.util.workers import live_batches, map_batches, parallel_map


def test_a_worker_that_dies_is_an_error_with_a_remedy():
    with pytest.raises(AmtoolError, match="fewer --jobs"):
        list(parallel_map(os._exit, [1], jobs=2))


def test_a_stream_that_stalls_gives_up_what_has_come():
    resume = threading.Event()

    def stream():
        yield from "ab"
        assert resume.wait(60)
        yield from "cdefg"

    found = []
    for batch in live_batches(stream(), 3):
        assert len(batch) <= 3
        found += batch
        if found == ["a", "b"]:
            resume.set()
    assert found == list("abcdefg")


def test_a_stream_that_fails_gives_what_came_before_and_then_its_error():
    def stream():
        yield "a"
        raise AmtoolError("the file is cut short")

    found = []
    with pytest.raises(AmtoolError, match="cut short"):
        for batch in live_batches(stream(), 3):
            found += batch
    assert found == ["a"]


def test_workers_answer_while_the_stream_stalls():
    answers = []

    def stream():
        yield [1, 2]
        for _ in range(6000):
            if answers:
                yield [4]
                return
            time.sleep(0.01)
            yield []

    for answer in map_batches(sum, stream(), jobs=2):
        answers.append(answer)
    assert answers == [3, 4]


def test_a_workers_error_is_raised_in_its_turn():
    before = set(multiprocessing.active_children())
    results = map_batches(sum, [[1], ["a"], [2]], jobs=2)
    assert next(results) == 1
    with pytest.raises(TypeError, match="unsupported operand"):
        next(results)
    assert set(multiprocessing.active_children()) <= before


BUSY_WORKER = """
from amtool.util.workers import parallel_map
list(parallel_map(exec, ["import time; print(flush=True); time.sleep(600)"], jobs=2))
"""
BUSY_RANK = """
import subprocess, sys
from amtool.util import process
child = "from amtool.util import process\\nwith process.owned(): print(flush=True); sleep(600)"
with process.supervising():
    subprocess.run([sys.executable, "-c", "from time import sleep; " + child])
"""


@pytest.mark.parametrize("script", [BUSY_WORKER, BUSY_RANK], ids=["worker", "rank"])
def test_a_busy_child_ends_when_its_parent_is_killed(script):
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=60)  # the pipe ends when the last process that has it does
