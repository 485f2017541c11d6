"""The cached tokenisers against splitting each sentence whole, and the bounds of the caches."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from amtool.graphbanks import get_graphbank
from amtool.graphbanks.amr import tokens as amr
from amtool.graphbanks.eds import tokens as eds
from amtool.graphbanks.sdp import tokens as sdp
from amtool.text import caching, tokenizer
from amtool.text.caching import SpellingCache
from amtool.text.sentences import sentence_spans
from amtool.text.words import words_of

TOKENIZERS = {
    "eds": eds._tokenize,
    "amr": amr._tokenize,
    "sdp": sdp._keeping_hyphens,
    "sdp with split hyphens": sdp._splitting_hyphens,
}
WORDS = """
one two twenty forty-two hundred million a and half third minus between first 9 2 1/2 ½ 3.5 1,200
am p.m. o'clock km/h 5mg m $ $5 5% - -- ( ) " ' . , ? ... U.S. Inc Mr I don t don' 't cannot CANT
w/o no-one <i> <a href="x"> IL-6 a-b.org/x-y :) °C café ’ owl Owl OWL 's im id well-fed
""".split()  # noqa: SIM905
PHRASES = [
    *("at 9 am", "at nine forty p.m.", "5 km/h", "2 1/2 owls", "2 ½ owls", "minus five"),
    *("twenty one", "one hundred and six", "a hundred-six", "half a dozen", "two and a half"),
    *("2 and-a-half", "two-and a half", "two-and-a half", "two-and-one half", "don' t go"),
    *('<a href="x">owls</a>', "It is 5 m.", 'See the U.S. " )', "The U.S. is big."),
]


def texts(count):
    chosen = random.Random(0)
    spaces = [" "] * 8 + ["", "", "", "-", "  ", "\t"]
    for _ in range(count):
        words = chosen.choices(WORDS, k=chosen.randint(0, 6))
        yield "".join(chosen.choice(spaces) + word for word in words)


@pytest.mark.parametrize("name", TOKENIZERS)
def test_the_tokens_of_the_chunks_are_those_of_the_whole_text(name):
    chunked = TOKENIZERS[name]
    for text in [*PHRASES, *texts(1500)]:
        assert chunked(text) == tokenizer.tokenize(text, chunked._separate, *chunked._finders), text


def test_a_cache_is_bounded_in_the_number_and_the_length_of_its_spellings():
    cache = SpellingCache(len)
    for number in range(3 * caching.MAX_SPELLINGS):
        assert cache[str(number)] == len(str(number))
        assert len(cache) <= caching.MAX_SPELLINGS
    long = "x" * (caching.MAX_LENGTH + 1)
    assert cache[long] == len(long)
    assert long not in cache


def read(text):
    bank = get_graphbank("eds")
    return words_of(tokenizer.tag(bank.normalize(bank.tokenize(text)), None)), sentence_spans(text)


def test_all_that_the_text_modules_keep_of_new_words_is_bounded(monkeypatch):
    monkeypatch.setattr(caching, "MAX_SPELLINGS", 50)
    modules = [module for name, module in sys.modules.items() if name.startswith("amtool.text.")]
    kept = [value for owner in [*modules, eds._tokenize] for value in vars(owner).values()]
    tables = [value for value in kept if isinstance(value, dict | set | list)]
    functions = [value for value in kept if hasattr(value, "cache_info")]
    read("Owls hoot.")
    before = [(table, len(table)) for table in tables]
    unbounded = [(f, f.cache_info().currsize) for f in functions if not f.cache_info().maxsize]
    for number in range(300):
        read(f"An owl{number} ate ({number}-mice{number}).")
    assert sum(isinstance(table, SpellingCache) for table in tables) > 3
    assert all(len(table) <= max(size, 50) for table, size in before)
    assert all(function.cache_info().currsize == size for function, size in unbounded)


def test_threads_that_keep_emptying_the_caches_get_the_same_words(monkeypatch):
    sample = list(texts(400))
    expected = list(map(read, sample))
    eds._tokenize._inner_chunks.clear()
    monkeypatch.setattr(caching, "MAX_SPELLINGS", 5)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(read, reversed(sample)))[::-1] == expected
    finally:
        sys.setswitchinterval(interval)
