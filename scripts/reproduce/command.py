"""The command line: say what will run, run what is not done, and keep the table up to date."""

from pathlib import Path
from typing import Any

import click

from amtool.cli import options, training_options
from amtool.cli.options import COUNT, PATH
from amtool.errors import AmtoolError
from scripts.reproduce import corpora, paper, smoke, table
from scripts.reproduce.plan import Plan
from scripts.reproduce.store import claimed
from scripts.reproduce.systems import MULTITASK, Resource, systems_for


def _names(ctx: click.Context, param: click.Parameter, given: str | None) -> list[str]:
    return (given or "").lower().replace(",", " ").split()


@click.command("reproduce", context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--data", metavar="DIR", type=PATH, help="Holds the corpora, or corpora/ does.")
@click.option(
    "--corpora", "chosen", metavar="NAME,...", callback=_names, help="Use only these corpora."
)
@click.option(
    "--presets",
    metavar="NAME,...",
    callback=_names,
    help=f"The rows: each a preset, or PRESET{MULTITASK}.  [default: the paper's four]",
)
@click.option("--seeds", metavar="N", type=COUNT, help=f"Seeds 1 to N.  [default: {paper.SEEDS}]")
@click.option("--vectors", metavar="FILE", help="Word vectors, for presets with no encoder.")
@click.option("--encoder", metavar="NAME", help="Another encoder, for presets that have one.")
@training_options.spacy
@training_options.settings
@training_options.epochs
@options.device
@options.jobs
@click.option("--cache", metavar="DIR", type=PATH, help="For a frozen encoder's features.")
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=PATH,
    help="For the models and the table.  [default: runs/reproduce, or runs/smoke with no --data]",
)
@click.option("--dry-run", is_flag=True, help="Only say what would run, and what is lacking.")
def main(device: str, jobs: int, cache: Path | None, dry_run: bool, **given: Any) -> None:
    """Run Table 1 of Lindemann, Groschwitz and Koller (2019) on the corpora in --data.

    With no --data it is a smoke run on the toy corpora. The same command resumes.

    \b
    Examples:
      make reproduce DATA=data VECTORS=glove.6B.200d.txt SPACY=en_core_web_sm
      make reproduce DATA=data PRESETS=fast SEEDS=1 ARGS='--corpora eds --epochs 3'
    """
    try:
        plan = _plan(**given)
        if plan.smoke:
            click.echo("No DATA: a smoke run, with tiny networks on the toy corpora.", err=True)
        click.echo("\n".join(plan.describe()), err=not dry_run)
        if dry_run:
            return
        if not plan.runs:
            raise AmtoolError("no row can run", remedy="give what they lack, or PRESETS=fast")
        plan.output.mkdir(parents=True, exist_ok=True)
        failures = _run(plan, device, jobs, plan.output / "cache" if plan.smoke else cache)
        click.echo(table.write(plan, failures), nl=False)
    except (AmtoolError, OSError) as error:
        raise click.ClickException(str(error)) from None
    if failures:
        count = f"{len(failures)} of {len(plan.runs)}"
        raise click.ClickException(f"{count} runs failed; the same command tries them again")


def _plan(
    *,
    data: Path | None,
    chosen: list[str],
    presets: list[str],
    seeds: int | None,
    vectors: str | None,
    encoder: str | None,
    spacy: str | None,
    settings: dict[str, Any],
    epochs: int | None,
    output: Path | None,
) -> Plan:
    output = (output or Path("runs", "reproduce" if data else "smoke")).expanduser()
    settings = settings | ({"epochs": epochs} if epochs else {})
    own_vectors, own_encoder = (None, None) if data else smoke.stand_ins(output)
    systems = systems_for(
        presets or paper.SYSTEMS,
        settings if data else smoke.SETTINGS | settings,
        Resource.named(vectors) or own_vectors,
        Resource.named(encoder, on_hub=True) or own_encoder,
    )
    for key, value in (("vectors", vectors), ("encoder", encoder)):
        if value and not any(getattr(system.settings.network, key) for system in systems):
            raise click.UsageError(f"none of these presets takes --{key}; leave it out")
    found, unused = corpora.find((data or smoke.FIXTURES).expanduser(), chosen, output)
    seeds = seeds or (paper.SEEDS if data else smoke.SEEDS)
    return Plan(systems, found, unused, seeds, Resource.named(spacy), settings, output, not data)


def _run(plan: Plan, device: str, jobs: int, cache: Path | None) -> dict[str, str]:
    """Do the runs that are not done, and return why each one failed that did."""
    failures: dict[str, str] = {}
    if not (pending := [run for run in plan.runs if not run.scores()]):
        return failures
    from amtool.network.devices import find_device
    from scripts.reproduce.runner import Runner

    find_device(device)
    if plan.smoke:
        smoke.make_stand_ins(plan.output, plan.corpora)
    runner = Runner(plan, device, jobs, cache)
    for number, run in enumerate(pending, 1):
        table.write(plan, failures)
        with claimed(run.folder, wait=False) as ours:
            state = "" if ours else ": another process is running it"
            click.echo(f"[{number}/{len(pending)}] {run}{state}", err=True)
            try:
                if ours and not run.scores():
                    runner(run)
            except Exception as error:  # such as a full GPU, which other runs may fit into
                why = str(error) if isinstance(error, AmtoolError) else repr(error)
                failures[str(run)] = " ".join(why.split())
                hint = f"its work so far is in {run.folder}, and deleting that starts it anew"
                click.echo(f"failed: {failures[str(run)]} ({hint})", err=True)
    return failures
