"""The prose of a Markdown file: its paragraphs, headings, list items and table cells.

Markup is blanked and not removed, so that each word stays at its offset in the file. `markdown-it`
gives the lines of each block, and the source of each inline token, which is then found in turn.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from amtool.errors import AmtoolError, Location
from amtool.formats.documents.prose import Stretch, sentences_of_file, whole_lines
from amtool.formats.format import Fault, TextOptions
from amtool.graphs.graph import Sentence
from amtool.util.files import Line
from amtool.util.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

    Rule = Callable[[StateInline, bool], bool]

_CHUNK = 50_000  # characters that are parsed at a time, unless one block is longer
_MARKUP = "\0"  # stands for a character of markup; no text holds it
_WORD_JOINER = "\u2060"  # which tokenising passes over
_INSIDE_A_WORD = re.compile(
    r"""(?<=[^\W\d_]) \0+ (?=['’-]?\0*\w) | (?<=\d) \0+ (?=['’-]?\0*[^\W\d] | [.,:]\d)
      | (?<=\w['’_&-]) \0+ (?=\w) | (?<=\d[.,:]) \0+ (?=\d)""",
    re.VERBOSE,
)
# In YAML, a line is a key, an item, a comment, indented or blank.
_FRONT_MATTER = re.compile(
    r"---\n(([\w\"'][^:\n]{0,40}:.*|[ \t#-].*|)\n)+?(---|\.\.\.)\n|\+\+\+\n(.*\n)+?\+\+\+\n"
)
# Task boxes, footnote marks and GitHub's alerts are not part of CommonMark.
_EXTENSIONS = re.compile(r"(?P<code>`[^`]+`)|\A\s*\[([ xX]|![A-Z]+)\](?=\s)|\[\^[\w-]+\]:?")
_REFERENCE = re.compile(r"(?<![\w\]])\[([^\[\]]+)\]\[([^\[\]]*)\]")


def read(name: str, lines: Iterable[Line], options: TextOptions) -> Iterator[Sentence | Fault]:
    """Yield the sentences of a Markdown file. Code blocks, HTML blocks and images have none."""
    references: dict[str, Any] = {}
    blocks = _blocks(name, whole_lines(name, lines), references)
    paragraphs = ([block._replace(text=_prose(block.text, references))] for block in blocks)
    return sentences_of_file(name, paragraphs)


def _blocks(name: str, lines: Iterable[Line], references: dict[str, Any]) -> Iterator[Stretch]:
    """Yield each block's inline content. The last block of a chunk may go on, so it is held."""
    held: list[Line] = []
    size, wanted = 0, _CHUNK
    for line in lines:
        held.append(line)
        size += len(line.text) + 1
        if size >= wanted:
            tokens = _parsed(held, references)
            last = _last_start(tokens, len(held))
            yield from _contents([t for t in tokens if t.map and t.map[0] < last], held)
            held = held[last:]
            size = sum(len(line.text) + 1 for line in held)
            wanted = max(_CHUNK, 2 * size)
            if size > MAX_CHARACTERS:
                problem = f"the block has more than {MAX_CHARACTERS:,} characters, the limit"
                raise AmtoolError(problem, Location(name, held[0].number), "check that it ends")
    yield from _contents(_parsed(held, references), held)


def _parsed(lines: Sequence[Line], references: dict[str, Any]) -> list["Token"]:
    text = "".join(f"{line.text}\n" for line in lines)
    if lines and lines[0].number == 1 and (front := _FRONT_MATTER.match(text)):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return _block_parser().parse(text, {"references": references})


def _last_start(tokens: Sequence["Token"], lines: int) -> int:
    """The line of the last outermost block or, if that is a list, of its last item."""
    starts = (
        token.map[0]
        for token in reversed(tokens)
        if token.map and (token.level == 0 or (token.level, token.type) == (1, "list_item_open"))
    )
    return next(starts, lines)


def _contents(tokens: Iterable["Token"], lines: Sequence[Line]) -> Iterator[Stretch]:
    """Find each block's content in its lines, and blank the marks of quotes and lists before it.

    The lines `> It goes` and `> on.` give `  It goes` and `  on.`, as one stretch.
    """
    is_row, column = False, 0
    for token in tokens:
        if token.type.endswith("_open") and token.type not in ("td_open", "th_open"):
            is_row, column = token.type == "tr_open", 0
        if token.type != "inline" or not token.map or not token.content:
            continue
        own = lines[slice(*token.map)]
        if is_row:
            cell = token.content.replace("|", "\\|")
            at = own[0].text.find(cell, column)
            column = at + len(cell)
            yield Stretch(cell, own[0].start + at, own[0].number)
            continue
        text = ""
        for line, content in zip(own, map(str.strip, token.content.split("\n")), strict=False):
            offset = line.start + line.text.rfind(content) - own[0].start
            text = text.ljust(offset - 1) + "\n" + content if text else " " * offset + content
        yield Stretch(text, own[0].start, own[0].number)


def _prose(source: str, references: dict[str, Any]) -> str:
    """Blank the inline markup of a block. Inside a word, that leaves the word whole.

    >>> _prose("See *the* [map](a.png) of `x`.", {})
    'See  the   map         of  x .'
    """
    from markdown_it.common.utils import normalizeReference

    source = _EXTENSIONS.sub(lambda mark: mark["code"] or " " * len(mark[0]), source)
    for text, label in _REFERENCE.findall(source):  # its definition may be yet to come
        references.setdefault(normalizeReference(label or text), {"href": "", "title": ""})
    indent = len(source) - len(source.lstrip())
    [inline] = _inline_parser().parseInline(source, {"references": references})
    pieces, at = [source[:indent]], indent
    struck = 0  # what is struck out is not said
    for token in inline.children or ():
        written, kept = _spelling(token)
        struck += token.nesting if token.tag == "s" else 0
        kept = "" if struck else kept
        start = source.find(written, at)
        end = token.meta.get("end", start + len(written))
        pieces += [re.sub(r"\S", _MARKUP, source[at:start]), kept]
        pieces.append(re.sub(r"[^\n]", _MARKUP, source[start + len(kept) : end]))
        at = end
    blanked = _INSIDE_A_WORD.sub(lambda run: _WORD_JOINER * len(run[0]), "".join(pieces))
    return blanked.replace(_MARKUP, " ")


def _spelling(token: "Token") -> tuple[str, str]:
    """How an inline token starts in the source, and what of it is prose."""
    if token.type == "text":
        return token.content.strip(), token.content.strip()
    if token.type == "text_special":  # an escape or an entity
        is_escape = token.markup == f"\\{token.content}"
        return token.markup, _MARKUP + token.content if is_escape else token.content
    if token.type == "code_inline":
        code = token.meta["source"]
        return code, re.sub(r"\A[`<]+|[`>]+\Z", lambda marks: _MARKUP * len(marks[0]), code)
    if token.type == "html_inline":
        return token.content, " "  # `<br>` and `<sup>` end a word
    return "" if "end" in token.meta else token.markup, ""


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark").enable("strikethrough").disable("text_join")
    parser.inline.ruler.at("link", _noting_end(rules_inline.link))
    parser.inline.ruler.at("image", _noting_end(rules_inline.image))
    parser.inline.ruler.at("backticks", _as_code(rules_inline.backtick))
    parser.inline.ruler.at("autolink", _as_code(rules_inline.autolink))
    return parser


def _noting_end(rule: "Rule") -> "Rule":
    """A link's tokens do not say how its address was written, so note where it ends."""

    def noting(state: "StateInline", silent: bool) -> bool:
        matches = rule(state, silent)
        if matches and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return matches

    return noting


def _as_code(rule: "Rule") -> "Rule":
    """Make one token, which has its source, of a code span or an address in angle brackets."""

    def as_code(state: "StateInline", silent: bool) -> bool:
        start = state.pos
        matches = rule(state, True)
        if matches and not silent:
            state.push("code_inline", "code", 0).meta["source"] = state.src[start : state.pos]
        return matches

    return as_code
