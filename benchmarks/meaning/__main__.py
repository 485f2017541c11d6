"""`python -m benchmarks.meaning`: check what a model's graphs say, and print a table."""

from pathlib import Path

import click

from amtool import AmtoolError
from benchmarks.meaning.groups import GROUPS, READERS, Bench, Unavailable
from benchmarks.meaning.table import Gap, Row, markdown


@click.command(context_settings={"show_default": True})
@click.option("--model", metavar="DIR", help="The model.  [default: the bundled model]")
@click.option("-g", "--graphbank", type=click.Choice(list(READERS)), default="eds")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds corpora/, extra/, lexicons-erg/, samples/ and text/.",
)
@click.option("--only", type=click.Choice(list(GROUPS)), multiple=True, help="These groups only.")
@click.option(
    "--failures",
    type=click.IntRange(min=0),
    default=0,
    help="Print this many failures of each row.",
)
@click.option(
    "--sentences", type=click.IntRange(min=1), default=20_000, help="How much text to audit."
)
@click.option("--split", type=click.Choice(["dev", "test"]), default="dev", help="For properties.")
@click.option("--seed", default=0, help="Another seed draws other values.")
def main(
    model: str | None,
    graphbank: str,
    data: Path | None,
    only: tuple[str, ...],
    failures: int,
    sentences: int,
    split: str,
    seed: int,
) -> None:
    """Check that graphs keep their sentences' values, negation and words, and print Markdown."""
    bench = Bench(model, graphbank, data, sentences, split, seed)
    results: list[Row | Gap] = []
    for name, group in GROUPS.items():
        if name in (only or GROUPS):
            click.echo(f"measuring: {name}", err=True)
            try:
                results.extend(group(bench))
            except Unavailable as reason:
                results.append(Gap(name, str(reason)))
            except (AmtoolError, OSError) as error:
                raise click.ClickException(str(error)) from error
    click.echo(f"Model: {model or 'bundled'}. Graphbank: {graphbank}. Seed: {seed}.\n")
    click.echo(markdown(results, failures))


if __name__ == "__main__":
    main()
