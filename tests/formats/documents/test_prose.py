import textwrap
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amtool.errors import AmtoolError, Location
from amtool.formats import TextOptions
from amtool.formats.documents import prose
from amtool.util.files import Line

SENTENCES = [
    "Dr. Owl came to the old mill by the river on a wet evening in the spring of that year.",
    '"Why are you so late again, and where have you left the lantern?" she asked him.',
    "He said nothing.",
    "The mill had stood empty since the flood, and nobody in the village would go near it.",
]
WRAPPED = textwrap.fill(" ".join(SENTENCES), 70)
BOOK = f"The Mill\n\n{WRAPPED}\n\n\nThe end\n"


@pytest.mark.parametrize(
    "saved",
    [BOOK, BOOK.replace("\n", "\r\n"), BOOK.replace("\n", "\r"), "\ufeff" + BOOK, BOOK.rstrip()],
)
def test_a_wrapped_book_gives_whole_sentences_and_their_offsets(read, saved):
    found = read("book.txt", saved, format="prose")
    assert [each.text for each in found] == ["The Mill", *SENTENCES, "The end"]
    assert [each.id for each in found] == [f"book.txt.{n}" for n in range(1, 7)]
    assert [each.location.line for each in found] == [1, 3, 4, 5, 5, 9]
    for each in found:
        id, start, end = each.source
        assert (id, BOOK[start:end].replace("\n", " ")) == ("book.txt", each.text)


def test_indents_and_trailing_spaces_move_no_boundary(read):
    text = "\n\n" + "".join(f"   {word}  \n" for word in " ".join(SENTENCES).split())
    found = read("book.txt", text, format="prose")
    assert [" ".join(each.text.split()) for each in found] == SENTENCES
    assert all(text[slice(*s.source[1:])].replace("\n", " ") == s.text for s in found)


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=12), st.integers(5, 200))
def test_the_size_of_the_window_makes_no_difference(sentences, window):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prose, "_WINDOW", window)
        found = prose.sentences_of_record("r", " ".join(sentences), Location("f"))
    assert [each.text for each in found] == sentences


@given(st.text(' \n\r\t.?"aA1\u2028\xa0\x1c', max_size=40))
def test_every_character_but_white_space_is_in_one_sentence(text):
    found = prose.sentences_of_record("r", text, Location("f"))
    parts = [text[slice(*each.source[1:])] for each in found]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(part == part.strip() for part in parts)


def endless(text):
    return (Line(n + 1, text, n * (len(text) + 1)) for n, text in enumerate(repeat(text)))


def test_an_endless_paragraph_streams():
    found = islice(prose.read("f", endless("It rained."), TextOptions()), 5000)
    assert [each.source.start for each in found] == list(range(0, 55_000, 11))


def test_an_endless_sentence_is_refused():
    fault = next(prose.read("f", endless("and it rained"), TextOptions()))
    assert str(fault.error).startswith("f:1: no sentence ends within 50,000 characters")


def test_reading_goes_on_after_a_sentence_that_is_too_long(read):
    text, faults = "It began. " + "And it rained\n" * 15_000 + "for ever. It ended.", []
    found = read("book.txt", text, format="prose", faults=faults)
    assert [each.text for each in found] == ["It began.", None, "It ended."]
    assert len(faults) == 1


@pytest.mark.parametrize("width", [40, 70, 100])
def test_wrapped_text_is_refused_without_the_flag(read, width):
    text = textwrap.fill(" ".join(SENTENCES * 3), width)
    with pytest.raises(AmtoolError, match=r"book.txt:\d.*give --from prose"):
        read("book.txt", text)
    assert len(read("book.txt", text, format="text")) == text.count("\n") + 1


@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        [sentence.lower() for sentence in SENTENCES],
        [sentence.lower().rstrip(".") for sentence in SENTENCES],
        [sentence.rstrip(".") for sentence in SENTENCES],
        ["the cat sleeps", "dogs bark.", "ok"],
    ],
)
def test_a_sentence_a_line_is_not_taken_for_wrapped(read, lines):
    assert [each.text for each in read("lines.txt", "\n".join(lines))] == lines


def test_a_line_of_a_file_has_its_offsets(read):
    found = read("lines.txt", "\n  It rained. \nIt snowed.")
    assert [(each.id, *each.source) for each in found] == [
        ("2", "lines.txt", 3, 13),
        ("3", "lines.txt", 15, 25),
    ]
