from dataclasses import replace

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.formats.format import Encoded
from amtool.graphbanks.pipeline import Pipeline, postprocess


def written(sentences, path, format):
    """The file, the errors of the sentences that it cannot hold, and the report of its losses."""
    faults, report, losses = [], [], formats.Losses(format, of_graphs_only=True)
    try:
        formats.write(losses.watch(sentences), path, format=format, on_invalid=faults.append)
    except AmtoolError as error:
        return str(error)
    losses.report(report.append)
    return path.read_text("utf-8"), list(map(str, faults)), report


@pytest.mark.parametrize("corpus", ["eds/dev.mrp", "dm/dev.sdp", "ud/dev.conllu"])
def test_encoding_ahead_changes_nothing_in_any_format(fixtures, tmp_path, corpus):
    pipeline = Pipeline(corpus.partition("/")[0])
    gold = formats.read(fixtures / corpus)
    first, second, *rest = (postprocess(pipeline.decompose(each).sentence) for each in gold)
    sentences = [first, replace(second, id=None), first.blank(), *rest]
    for format in formats.WRITABLE:
        ahead = [formats.encoded(sentence, format) for sentence in sentences]
        expected = written(sentences, tmp_path / "plain", format)
        assert written(ahead, tmp_path / "ahead", format) == expected, format


def test_an_encoded_sentence_holds_its_text_and_no_graph(fixtures):
    sentence = formats.encoded(next(formats.read(fixtures / "eds/dev.mrp")), "mrp")
    assert isinstance(sentence, Encoded) and sentence.graph is None
    assert sentence.record.startswith(f'{{"id": "{sentence.id}", "framework": "eds"')
