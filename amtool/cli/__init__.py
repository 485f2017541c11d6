"""The command line: a group that loads each command on demand and shows every fault as one line."""

import importlib
import io
import keyword
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from amtool import __version__
from amtool.errors import AmtoolError, TerminatedError, UsageError, describe
from amtool.util import process, signals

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
_BROKEN_PIPE, _TERMINATED = 141, 143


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

    def main(self, *args: Any, **kwargs: Any) -> Any:
        with _ending_with_the_reader():  # of the message about bad usage
            return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _use_utf8()
        with _ending_with_the_reader(), _reporting(debug=False):  # --help and --version write here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _ending_with_the_reader(), _reporting(debug=ctx.params["debug"]), process.owned():
            try:
                return super().invoke(ctx)
            except UsageError as error:
                name = ctx.invoked_subcommand or ""
                usage = click.Context(self.get_command(ctx, name) or self, ctx, name)
                raise click.UsageError(str(error), usage) from None


def _use_utf8() -> None:
    """Data is UTF-8 with LF on every system, and no odd file name can spoil a message."""
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")


@contextmanager
def _ending_with_the_reader() -> Iterator[None]:
    """End quietly if the block writes to a closed pipe, which click and rich answer with 1."""
    try:
        yield
    except (BrokenPipeError, SystemExit) as error:
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        _drop_unwritten_output()
        sys.exit(_BROKEN_PIPE)


@contextmanager
def _reporting(*, debug: bool) -> Iterator[None]:
    """Show a signal, or a fault that the user can mend, as one line, and end with its status."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        stop = signals.stop_behind(error)
        if debug:
            raise
        if isinstance(error, TerminatedError):
            _fail(f"error: {error}", _TERMINATED)
        if stop:
            _fail(str(stop), stop.status)
        if isinstance(error, AmtoolError | OSError) and not isinstance(error, BrokenPipeError):
            _fail("error: " + " ".join(describe(error).splitlines()), 1)
        raise


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"amtool: {message}", err=True)
    _drop_unwritten_output()
    raise click.exceptions.Exit(status)


def _drop_unwritten_output() -> None:
    """Python flushes both streams at exit, and would report a closed pipe or a full disk again."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
