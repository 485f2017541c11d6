import pytest

from amtool import formats
from benchmarks import fuzz


@pytest.mark.parametrize("parser", fuzz.PARSERS)
def test_a_mutated_input_raises_only_our_errors(parser):
    result = fuzz.fuzz(parser, 300)
    assert result.faults == []
    assert min(result.accepted, result.refused) > 30


def test_the_fuzzer_notices_a_foreign_error_and_a_hang(monkeypatch):
    def hang(*_, **__):
        while True:
            pass

    fuzz.seeds_of("sdp")
    monkeypatch.setattr(formats, "read", lambda *_, **__: 1 / 0)
    assert [type(error) for _, error in fuzz.fuzz("sdp", 1).faults] == [ZeroDivisionError]
    monkeypatch.setattr(formats, "read", hang)
    monkeypatch.setattr(fuzz, "PATIENCE", 0.01)
    assert [type(error) for _, error in fuzz.fuzz("sdp", 1).faults] == [RuntimeError]
