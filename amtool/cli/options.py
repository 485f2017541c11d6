"""Options that mean the same in every command. Each is named for the keyword of its job."""

import functools
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from amtool import formats
from amtool.graphs.labels import READY_MAPS
from amtool.graphs.labels.components import SIZES
from amtool.jobs import arguments
from amtool.util.files import STANDARD_STREAM, claim_output

T = TypeVar("T")

# Whether an input exists is left to its reader: a missing file is bad input, not bad usage.
FILE = click.Path(allow_dash=True, readable=False)
PATH = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(min=1)


def _check_encoding(ctx: click.Context, param: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is no text encoding; try cp1252 or utf-16") from None
    return name


graphbank = click.option(
    "-g",
    "--graphbank",
    metavar="NAME",
    type=str.lower,
    help="The graphbank, where the file's content or name does not tell, or it holds several.",
)
input_format = click.option(
    "--from",
    "format",
    type=click.Choice(formats.READABLE, case_sensitive=False),
    help="The input's format, where its suffix does not tell.",
)
output_format = click.option(
    "--to",
    type=click.Choice(formats.WRITABLE, case_sensitive=False),
    help="The output's format, where its suffix does not tell.",
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    default="utf-8",
    show_default=True,
    callback=_check_encoding,
    help="The input's encoding. Output is always UTF-8.",
)
text = click.option(
    "--text",
    metavar="FILE",
    type=FILE,
    help="The text that native EDS lacks: lines of ID, a tab and TEXT, or a sentence a line.",
)
text_field = click.option(
    "--text-field", metavar="NAME", help="The field of a record that has its text.  [default: text]"
)
id_field = click.option(
    "--id-field", metavar="NAME", help="The field that has its id.  [default: id, or else the line]"
)
confidence = click.option(
    "--confidence", is_flag=True, help="Give the chance that each node, edge and graph is right."
)
skip_invalid = click.option(
    "--skip-invalid",
    is_flag=True,
    help="Pass over malformed sentences, and list them.",
)
components = click.option(
    "--components",
    metavar="1|2|3",
    type=click.IntRange(min(SIZES), max(SIZES)),
    help="TUT: keep each label's function (1), its category too (2), or all of it (3).",
)
label_map = click.option(
    "--label-map",
    metavar="FILE",
    type=click.Path(readable=False),
    multiple=True,
    help=f"Coarsen the edge labels, by a TOML file or one of: {', '.join(READY_MAPS)}.",
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Write JSON, with scores as fractions of 1."
)
allow_missing = click.option(
    "--allow-missing", is_flag=True, help="Score absent or malformed graphs as empty."
)
no_punct = click.option(
    "--no-punct", is_flag=True, help="Trees, DM, PAS, PSD: leave punctuation out."
)
no_tops = click.option("--no-tops", is_flag=True, help="DM, PAS, PSD: leave the tops out.")
device = click.option(
    "--device", default="auto", show_default=True, help="cpu, cuda, cuda:N or mps."
)
jobs = click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="How many cores to use. The output is the same.",
)
rules = click.option(
    "--rules",
    metavar="FILE",
    type=FILE,
    help="A rule table in TOML, in place of the graphbank's own or for a new bilexical bank.",
)
resampling_seed = click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="The seed of the intervals and of the significance test.",
)
random_rules = click.option(
    "--random-rules",
    metavar="SEED",
    type=int,
    help="Give each edge label a random owner and source: the paper's ablation.",
)
lexicons = click.option(
    "--lexicons",
    metavar="DIR",
    type=click.Path(),
    help="AMR: a folder with the PropBank frame list and the verbalisation lists.",
)
_CORPUS_OPTIONS = (
    click.argument("corpus", type=FILE),
    graphbank,
    input_format,
    text,
    encoding,
    skip_invalid,
    click.option(
        "--spacy",
        metavar="NAME",
        help="A spaCy pipeline, such as en_core_web_sm, to add parts of speech and entities.",
    ),
    rules,
    click.option(
        "--save-rules",
        metavar="FILE",
        type=FILE,
        help="-g graphs: write the learned rule table, to edit and to give back as --rules.",
    ),
    random_rules,
    click.option(
        "--aligner",
        metavar="FILE",
        type=click.Path(dir_okay=False),
        help="AMR: use the aligner in FILE. If there is no such file, fit one and save it.",
    ),
    lexicons,
)


def output(command: Callable[..., T]) -> Callable[..., T]:
    """Add -o, and refuse an output that is also one of the command's other files, or in use."""

    @functools.wraps(command)
    def guarded(*args: Any, **kwargs: Any) -> T:
        check_not_an_input("output", "-o")
        with claim_output(kwargs["output"]):
            return command(*args, **kwargs)

    return click.option(
        "-o",
        "--output",
        metavar="FILE",
        type=FILE,
        default=STANDARD_STREAM,
        help="Where to write. The default is stdout.",
    )(guarded)


def check_not_an_input(name: str, flag: str) -> None:
    """Refuse to write the file of the running command's parameter `name` if it is another's too."""
    ctx = click.get_current_context()
    others = [
        path
        for param in ctx.command.params
        if param.name != name
        and (isinstance(param, click.Argument) or isinstance(param.type, click.Path))
        for path in arguments.listed(ctx.params.get(param.name or ""))
    ]
    arguments.check_not_an_input(flag, ctx.params[name], others)


def corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the parameters of a `jobs.decompose.Source` to a command."""

    @functools.wraps(command)
    def guarded(**kwargs: Any) -> None:
        if kwargs["save_rules"] in (kwargs["output"], STANDARD_STREAM):
            raise click.UsageError("--save-rules needs a file of its own")
        if kwargs["save_rules"]:
            check_not_an_input("save_rules", "--save-rules")
        command(**kwargs)

    decorated: Callable[..., None] = guarded
    for option in reversed(_CORPUS_OPTIONS):
        decorated = option(decorated)
    return decorated
