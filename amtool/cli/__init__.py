"""The command line: a group that loads each command on demand and shows every fault as one line."""

import importlib
import io
import keyword
import os
import sys
from typing import Any, NoReturn

import click

from amtool import __version__
from amtool.errors import AmtoolError, TerminatedError, UsageError, describe
from amtool.util import process

# In the order of the pipeline. The summaries are here so that --help imports no command.
COMMANDS = {
    "preprocess": "Tokenise a corpus and align its graphs to the tokens.",
    "decompose": "Turn a corpus's graphs into AM dependency trees.",
    "train": "Train a parser.",
    "parse": "Parse text into AM dependency trees or graphs.",
    "postprocess": "Turn AM dependency trees into graphs.",
    "evaluate": "Score graphs against gold graphs.",
    "diagnose": "Show where parsers fail, and how far a test score can be trusted.",
    "crossval": "Train and parse in folds, to score a whole corpus.",
    "convert": "Write a corpus in another format.",
    "import": "Lay out a corpus release for training.",
    "show": "Draw a sentence's AM tree and its graph.",
}
# Shells report 128 plus the number of the signal.
_INTERRUPTED, _BROKEN_PIPE, _TERMINATED = 130, 141, 143


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = f"{cmd_name}_" if keyword.iskeyword(cmd_name) else cmd_name
        command: click.Command = importlib.import_module(f"amtool.cli.{module}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        _use_utf8()
        try:
            with process.owned():
                return super().invoke(ctx)
        except UsageError as error:
            name = ctx.invoked_subcommand or ""
            usage = click.Context(self.get_command(ctx, name) or self, ctx, name)
            raise click.UsageError(str(error), usage) from None
        except BrokenPipeError:
            _drop_unwritten_output()
            ctx.exit(_BROKEN_PIPE)
        except (AmtoolError, OSError, KeyboardInterrupt) as error:
            if ctx.params["debug"]:
                raise
            _fail(ctx, error)


def _use_utf8() -> None:
    """Data is UTF-8 whatever the locale, and no odd file name can spoil a message."""
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


def _drop_unwritten_output() -> None:
    """Python flushes stdout at exit, and would report a closed pipe or a full disk again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(ctx: click.Context, error: BaseException) -> NoReturn:
    _drop_unwritten_output()
    if isinstance(error, KeyboardInterrupt):
        click.echo("amtool: interrupted", err=True)
        ctx.exit(_INTERRUPTED)
    click.echo("amtool: error: " + " ".join(describe(error).splitlines()), err=True)
    ctx.exit(_TERMINATED if isinstance(error, TerminatedError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="amtool", message="%(prog)s %(version)s")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
def main(debug: bool) -> None:
    """Parse English into semantic graphs by AM dependency parsing.

    Commands chain through files and pipes: `-` is stdin, and output goes to stdout unless -o
    names a file.

    \b
    Example:
      echo "The shy cat wants to eat." | amtool parse --to penman
      amtool train --graphbank eds --data data -o models/eds
    """
