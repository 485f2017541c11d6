"""The options that choose a network and its settings, in every command that trains."""

from typing import Any

import click

from amtool.cli.options import COUNT, PATH
from amtool.errors import AmtoolError
from amtool.training import presets


def _assigned(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    try:
        return presets.assigned(pairs)
    except AmtoolError as error:
        raise click.BadParameter(str(error)) from None


preset = click.option(
    "--preset",
    type=click.Choice(presets.names()),
    help=f"The network and its settings.  [default: {presets.DEFAULT}]",
)
config = click.option(
    "--config", metavar="FILE", type=PATH, help="TOML settings that override the preset."
)
settings = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_assigned,
    help="Override one setting. Repeats.",
)
epochs = click.option("--epochs", metavar="N", type=COUNT, help="Short for --set epochs=N.")
spacy = click.option(
    "--spacy", metavar="NAME", help="Take tags and lemmas from this spaCy pipeline."
)
