"""The formats that amtool knows, and how a file's name or content chooses among them."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.formats.format import Format
from amtool.graphs.declarations import ANY_GRAPHS, BANKS, GENERIC, bank_name
from amtool.util import files

# Every `Format` that these modules define. They are asked in this order whether a file is theirs.
_MODULES = (
    "sdp",
    "mrp",
    "eds",
    "penman",
    "edm",
    "jsonl",
    "amconll",
    "conll",
    "tut",
    "text",
    "documents",
)

FORMATS: dict[str, Format] = {
    format.name: format
    for module in _MODULES
    for format in vars(import_module(f"amtool.formats.{module}")).values()
    if isinstance(format, Format)
}
READABLE = tuple(name for name, format in FORMATS.items() if format.decode or format.read_text)
WRITABLE = tuple(name for name, format in FORMATS.items() if format.encode)
GRAPH_FORMATS = tuple(name for name, format in FORMATS.items() if format.holds_graphs)

# One of these is also a format, and the other a word that any corpus's name may hold.
_GRAPHBANKS = frozenset(BANKS) - {GENERIC, ANY_GRAPHS}
_TEXT = "text"
# JSON, or a table with numbered rows: data in some format, and certainly not a sentence.
_DATA = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*[\[{]$|\d+(-\d+)?(\t[^\t]*){3}')


def output_format(path: str | Path, requested: str | None) -> str | None:
    """Name the format to write: the `requested` one, or else that of the path's suffix, or None."""
    return requested or _by_suffix(path)


def format_for_parses(path: str | Path, requested: str | None) -> str | None:
    """Name the format to write trees or graphs in, as `output_format` does.

    Corpora are published as `.txt` too, so that suffix does not select plain text here.
    """
    named = output_format(path, requested)
    return None if named == _TEXT and not requested else named


def input_format(
    path: str | Path,
    opening: Sequence[str],
    where: Location,
    requested: str | None,
    default: str | None,
) -> Format:
    """Choose the format to read a file in: by request, suffix, content or default, in that order.

    Args:
        path: The file. A suffix of text, such as `.txt`, only makes that format the default.
        opening: Its leading comment lines and its first other line.
        where: The location for an error.
        requested: The format that the user named, if any.
        default: The format to assume if nothing else tells.

    Raises:
        AmtoolError: If the content contradicts the request or the suffix, or if there is no
            readable format to choose.
    """
    seen = next((f.name for f in FORMATS.values() if f.recognises and f.recognises(opening)), None)
    named = requested or _by_suffix(path)
    is_text = named in FORMATS and not FORMATS[named].decode and FORMATS[named].read_text
    if is_text and not requested:  # corpora are published as .txt or .tsv too
        named, default = None, named
    if named and seen and not is_text and not _alike(named, seen):
        remedy = f"give --from {seen}"
        if named == "jsonl" and seen == "mrp":
            remedy += ", or --text-field if these are records of text"
        raise AmtoolError(f"this looks like {seen}, not {named}", where, remedy)
    name = named or seen or default
    if name is None or (name == _TEXT and not requested and _DATA.match(opening[-1])):
        remedy = f"name it with --from: {', '.join(READABLE)}"
        raise AmtoolError("cannot tell the file's format", where, remedy)
    if name not in READABLE:
        remedy = f"give a file in one of: {', '.join(READABLE)}"
        raise AmtoolError(f"amtool does not read the format {name}", where, remedy)
    return FORMATS[name]


def graphbank_in_name(path: str | Path) -> str | None:
    """Find the one graphbank that a file's name mentions, or else that its folder is named for.

    >>> [graphbank_in_name(path) for path in ("en.dm.sdp", "amr-bio/dev.txt", "/dm-vs-psd.mrp")]
    ['dm', 'amr', None]
    """
    if str(path) == files.STANDARD_STREAM:
        return None
    file = Path(str(Path(path).absolute()).lower().removesuffix(".gz"))
    # A suffix does not count: `.amr` is PENMAN of any graphbank.
    banks = _GRAPHBANKS.intersection(re.split(r"[\W_]", file.stem))
    banks = banks or _GRAPHBANKS & {graphbank_of_folder(path) or ""}
    return next(iter(banks)) if len(banks) == 1 else None


def graphbank_of_folder(path: str | Path) -> str | None:
    """Find the graphbank that a file's folder is named for, as in the data layout."""
    name = bank_name(Path(path).absolute().parent.name)
    return name if name in BANKS and str(path) != files.STANDARD_STREAM else None


def _alike(one: str, other: str) -> bool:
    """Whether no file's opening tells two formats apart."""
    return one in FORMATS and FORMATS[one].recognises is FORMATS[other].recognises


def _by_suffix(path: str | Path) -> str | None:
    suffix = files.suffix(path)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)
