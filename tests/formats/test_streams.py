"""Sentences pass through pipes one at a time, in bounded memory."""

import gc
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pytest

from amtool import formats
from amtool.graphs.graph import Sentence

NAMES = ["amconll", "conll", "conllu", "eds", "jsonl", "mrp", "penman", "sdp", "tut", "txt"]


def first_from_an_open_pipe(text, **options):
    reader, writer = os.pipe()
    with (
        os.fdopen(reader),
        ThreadPoolExecutor(1) as pool,
        os.fdopen(writer, "wb", buffering=0) as pipe,
    ):
        pipe.write(text.encode())
        sentences = formats.read(f"/dev/fd/{reader}", default="text", **options)
        return pool.submit(next, sentences).result(timeout=30)  # only a failure waits


@pytest.mark.parametrize("name", NAMES)
def test_a_sentence_is_yielded_while_the_pipe_is_still_open(samples, name):
    first, second = formats.read(samples / f"two.{name}")
    lines = (samples / f"two.{name}").read_text("utf-8").splitlines(keepends=True)
    # Only the next header ends a sentence of TUT, and SDP's graphbank takes many edges to tell.
    text = "".join(lines[: second.location.line - (name != "tut")])
    options = {"graphbank": first.graphbank} if name == "sdp" else {}
    found = first_from_an_open_pipe(text, **options)
    assert replace(found, metadata=first.metadata) == first


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("#winning\n", {"format": "text"}, "#winning"),
        ("#SDP 2015\n#1\n1\tOh\toh\tUH\n\n", {}, "Oh"),
        ("1\tOh" + "\t_" * 8 + "\n\n", {}, "Oh"),
    ],
)
def test_input_for_the_parser_waits_for_nothing(text, options, expected):
    assert first_from_an_open_pipe(text, **options).text == expected


def test_a_named_pipe_gets_each_sentence_at_once(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    received = []

    def corpus():
        for text in ("One.", "Two."):
            yield Sentence(text=text)
            received.append(pipe.read())

    with os.fdopen(
        os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0
    ) as pipe:
        formats.write(corpus(), tmp_path / "pipe", format="text")
    assert received == [b"One.\n", b"Two.\n"]


@pytest.mark.parametrize("name", ["conllu", "sdp", "txt"])
def test_memory_does_not_grow_with_the_file(samples, tmp_path, name):
    (tmp_path / f"a.{name}").write_bytes((samples / f"two.{name}").read_bytes() * 700)
    sentences = formats.read(tmp_path / f"a.{name}")
    assert len(list(islice(sentences, 1000))) == 1000  # past any looking ahead
    tracemalloc.start()
    try:
        assert all(islice(sentences, 399))
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 60_000
    finally:
        tracemalloc.stop()
