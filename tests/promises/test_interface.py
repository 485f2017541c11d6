"""What a program may rely on: commands, flags, JSON keys and the exported Python.

interface.txt lists it all. Lines may be added to that file; a released line is never removed.
"""

import inspect
import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import amtool
from amtool.cli import main
from tests.treebanks import write_two_treebanks

PINNED = Path(__file__).with_name("interface.txt")
KEYED_BY_DATA = {"by_label", "relations", "constructions"}


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def command_lines():
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    for name, command in {"amtool": main, **commands}.items():
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        shapes = [
            ("needed" if a.required else "optional") + "..." * (a.nargs < 0) for a in arguments
        ]
        yield (line := f"command {name}({', '.join(shapes)})")
        yield line.replace("...", "")  # what takes several takes one
        for option in (p for p in command.params if isinstance(p, click.Option)):
            for flag in option.opts + option.secondary_opts:
                yield f"flag {name} {flag}" + " VALUE" * (not option.is_flag)
            for choice in getattr(option.type, "choices", ()):
                yield f"choice {name} {option.opts[-1]} {choice}"


def key_paths(value, path):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        by_data = path.rpartition(".")[2] in KEYED_BY_DATA
        for key, item in value.items():
            yield (inner := f"{path}.{'*' if by_data else key}")
            yield from key_paths(item, inner)


def json_outputs(fixtures, tiny_config, folder):
    """Each system has mistakes, so that no list in a report is empty."""
    extras = {
        "eds": [],
        "amr": ["--breakdown"],
        "dm": [],
        "pas": [],
        "psd": [],
        "ud": [],
        "tut": [],
    }
    for bank, flags in extras.items():
        gold = next((fixtures / bank).glob("dev.*"))
        yield f"evaluate-{bank}", run("evaluate", gold, gold, "--json", "--by-label", *flags)

    for bank, name in (("graphs", "amr/dev.amr"), ("eud", "ud/dev.conllu")):
        gold = fixtures / name
        yield f"evaluate-{bank}", run("evaluate", gold, gold, "--json", "-g", bank)

    gold, system = fixtures / "eds/dev.mrp", folder / "system.mrp"
    text = gold.read_text("utf-8")
    system.write_text(text.replace('"BV"', '"ARG3"').replace("_the_q", "_a_q"), "utf-8")
    yield "evaluate-mrp", run("evaluate", gold, system, "--json", "--mrp", "--per-pair")
    yield "evaluate-systems", run("evaluate", gold, gold, system, "--json")
    yield (
        "diagnose-eds",
        run("diagnose", gold, system, gold, "--json", "--min-count=1", "--reference", gold),
    )

    (tensed := folder / "tensed.eds").write_text("{e2: e2:_rain_v_1<3:9>{e TENSE past}[]}")
    yield "evaluate-eds", run("evaluate", tensed, tensed, "--json")

    wordless = {"id": "1", "framework": "eds", "input": "", "nodes": [{"id": 0, "label": "hi"}]}
    system.write_text(text + json.dumps(wordless), "utf-8")
    yield "decompose", run("decompose", system, "-o", folder / "trees.amconll", "--report", "-")

    write_two_treebanks(folder)
    quick = ["--config", tiny_config, "--epochs=1", "--set=min_batches=1", "--device=cpu"]
    study = [folder / "a.tut", folder / "b.tut", "--folds=2", "--components=1", "--json"]
    yield "crossval", run("crossval", *study, *quick, "-o", folder / "cv")
    trees = [folder / "cv/components-1" / name for name in ("gold.conll", "parsed.conll")]
    report = run("diagnose", *trees, "--json", "--min-count=1", "--crossval", folder / "cv")
    yield "diagnose-crossval", json.dumps({"difficulty": json.loads(report)["difficulty"]})


def parameter_lines(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.name != "self":
            yield f"python {name}({parameter.name}{default}) {where}"


def python_lines():
    for name in amtool.__all__:
        yield f"python {name}"
        exported = getattr(amtool, name)
        if inspect.isfunction(exported):
            yield from parameter_lines(name, exported)
        elif inspect.isclass(exported):
            for place, field in enumerate(getattr(exported, "_fields", ())):
                yield f"python {name}[{place}] is {field}"
            for member in {
                *vars(exported),
                *getattr(exported, "_fields", ()),
                *vars(exported).get("__annotations__", ()),
            }:
                if not member.startswith("_"):
                    yield f"python {name}.{member}"
                    if inspect.isfunction(method := getattr(exported, member, None)):
                        yield from parameter_lines(f"{name}.{member}", method)


@pytest.fixture(scope="module")
def interface(fixtures, tiny_config, tmp_path_factory):
    outputs = json_outputs(fixtures, tiny_config, tmp_path_factory.mktemp("interface"))
    keys = [path for name, text in outputs for path in key_paths(json.loads(text), f"json {name} ")]
    return {*command_lines(), *keys, *python_lines()}


def test_all_that_was_promised_is_still_there(interface):
    assert sorted(set(PINNED.read_text("utf-8").splitlines()) - interface) == []


def test_nothing_becomes_public_without_being_listed(interface):
    new = sorted(interface - set(PINNED.read_text("utf-8").splitlines()))
    assert not new, f"add these lines to {PINNED.name}:\n" + "\n".join(new)
