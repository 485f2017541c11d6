import pytest
from hypothesis import given
from hypothesis import strategies as st

from amtool.errors import AmtoolError
from amtool.formats import TextOptions
from amtool.formats.documents import markdown
from amtool.util.files import Line

CASES = {
    "---\n# a\nto: Ada\n---\n# The *big* plan ##": ["The big plan"],
    "Plan\n====\nIt works.": ["Plan", "It works."],
    'She **didn\'t** buy [two bikes](http://a.b/c_(d) "two bikes") then': [
        "She didn't buy two bikes then"
    ],
    "Run `make all`\n&amp; see <https://x.org/a> now": ["Run make all & see https://x.org/a now"],
    "It's un*believ*able, and snake\\_case isn&#39;t.[^1]": [
        "It's unbelievable, and snake_case isn't."
    ],
    "![A cat](a.png) It sleeps.": ["It sleeps."],
    "> It goes\n> on. It ends.": ["It goes on.", "It ends."],
    "- [ ] Buy milk\n- Call [Bob][b]'s dog\n  1. 1 more": ["Buy milk", "Call Bob's dog", "1 more"],
    "Yes.\n\n```py\nprint(1)\n\nno\n```\n\n    no\n\n<div>\nno\n</div>": ["Yes."],
    "| Ada | Ada |\n|---|---|\n| | It works. |": ["Ada", "Ada", "It works."],
    "It is ~~not~~ <b>so</b> <!-- no --> now": ["It is so now"],
    "2 * 3 is [sic] 6": ["2 * 3 is [sic] 6"],
    "It broke<br>Ada has 10<sup>6</sup>": ["It broke Ada has 10 6"],
    "AT&amp;T has 3.**5** x[0][1] `[^a-z]`": ["AT&T has 3.5 x[0][1] [^a-z]"],
    "---\nNote: yes.\n\nIt rained.\n\n---": ["Note: yes.", "It rained."],
    "> [!NOTE]\n> Be kind.": ["Be kind."],
}


def words(sentences):
    return [" ".join(each.text.replace("\u2060", "").split()) for each in sentences]


def assert_in_place(text, sentences):
    for each in sentences:
        written = text[each.source.start : each.source.end]
        assert len(written) == len(each.text)
        assert all(a == b for a, b in zip(each.text, written, strict=True) if a.isalnum())


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_only_the_prose_is_read_and_each_word_keeps_its_offset(read, text, expected):
    found = read("notes.md", text)
    assert words(found) == expected
    assert_in_place(text, found)


@pytest.mark.parametrize("chunk", [25, 40, 100])
def test_the_size_of_the_chunks_makes_no_difference(read, monkeypatch, chunk):
    text = "\n\n".join(CASES) + "\n\n[b]: http://b\n"
    whole = read("notes.md", text)
    monkeypatch.setattr(markdown, "_CHUNK", chunk)
    assert read("notes.md", text) == whole


def test_a_file_of_code_alone_is_refused(read):
    with pytest.raises(AmtoolError, match="holds no text"):
        read("notes.md", "```\nprint(1)\n```")


PIECES = [
    *"*_`[]()!<>\\|#-~ \t\n",
    "\n\n",
    "Ab",
    "c.",
    "&amp;",
    "](u)",
    "<i>",
    "|-|-|",
    "1. ",
    "> ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_markup_moves_a_word(text):
    lines, start = [], 0
    for number, line in enumerate(text.split("\n"), 1):
        lines.append(Line(number, line.rstrip(), start))
        start += len(line) + 1
    assert_in_place(text, markdown.read("f", lines, TextOptions()))
