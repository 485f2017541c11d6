"""The example of docs/guides/parsing.md, on a cluster inside this process."""

import re
from pathlib import Path

from dask.distributed import Client

import amtool

PAGE = Path(__file__).parents[1] / "docs" / "guides" / "parsing.md"


def test_the_documented_example_parses_a_corpus_in_order(tiny_model, tmp_path):
    example = {"__name__": "example"}
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))[1], example)
    texts = ["Owls sing.", "The shy cat wants to eat.", "Tom sleeps.", "Does the dog bark?"]
    (tmp_path / "a.txt").write_text("\n\n".join(texts[:2]))
    (tmp_path / "b.txt").write_text("\n".join(texts[2:]))
    parser = amtool.load(tiny_model, device="cpu")
    with Client(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    ) as client:
        files = example["parse_corpus"](client, tmp_path, parser)
    assert [file.name for file in files] == ["a.mrp.gz", "b.mrp.gz"]
    written = [sentence for file in files for sentence in amtool.read(file)]
    assert [(sentence.text, str(sentence.graph)) for sentence in written] == [
        (sentence.text, str(sentence.graph)) for sentence in parser.parse_many(texts)
    ]
