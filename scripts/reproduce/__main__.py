"""`python -m scripts.reproduce`. Ctrl-C prints one line, even while the libraries are loading."""

import signal
import sys

import click

if __name__ == "__main__":
    try:
        from amtool.util import process, signals
        from scripts.reproduce.command import main

        # Calling `main` itself would let click answer Ctrl-C.
        with (
            signals.stoppable(),
            process.owned(),
            main.make_context("python -m scripts.reproduce", sys.argv[1:]) as context,
        ):
            main.invoke(context)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except KeyboardInterrupt as stop:
        click.echo("interrupted; the same command resumes", err=True)
        sys.exit(getattr(stop, "status", 128 + signal.SIGINT))
