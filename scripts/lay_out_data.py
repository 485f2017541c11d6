"""Fill the folder TARGET with links to the corpora in SOURCE, and derive DM from its EDS.

SOURCE holds a folder for each corpus, directly or under `corpora/`. What TARGET has is kept.
"""

from collections.abc import Iterator
from pathlib import Path

import click

from amtool import formats
from amtool.errors import AmtoolError
from amtool.formats import data_folder
from amtool.graphbanks.pipeline import Pipeline
from amtool.releases.release import SPLITS

DERIVED = "dm-derived"


def corpora(source: Path) -> Iterator[Path]:
    for folder in (*sorted(source.glob("*/")), *sorted(source.glob("corpora/*/"))):
        if any(data_folder.split_files(folder, split) for split in SPLITS):
            yield folder


def derive(eds: Path, target: Path) -> None:
    for split in SPLITS:
        output = target / f"{split}.sdp"
        if (files := data_folder.split_files(eds, split)) and not output.exists():
            click.echo(f"deriving {output}", err=True)
            target.mkdir(exist_ok=True)
            formats.write(
                map(Pipeline("dm").derive, data_folder.read(files[:1], "eds")), output, format="sdp"
            )


@click.command(help=__doc__)
@click.argument("source")
@click.argument("target", type=click.Path(file_okay=False, path_type=Path))
def main(source: str, target: Path) -> None:
    found = list(corpora(Path(source).expanduser())) if source else []
    if not found:
        raise click.ClickException(
            f"found no corpus such as eds/train.mrp in {source!r}; "
            "give the folder that holds them: make data DATA=DIR"
        )
    for corpus in found:
        if (link := target / corpus.name).exists() and not link.samefile(corpus):
            raise click.ClickException(
                f"{link} is another corpus than {corpus}; move it away, with any {DERIVED} of it"
            )
    target.mkdir(parents=True, exist_ok=True)
    for corpus in found:
        link = target / corpus.name
        if not link.exists():
            link.unlink(missing_ok=True)  # one whose corpus has moved
            link.symlink_to(corpus.resolve(), target_is_directory=True)
        click.echo(f"{link} is {link.resolve()}", err=True)
    try:
        derive(target / "eds", target / DERIVED)
    except AmtoolError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
