"""Presets are TOML files, here, that give every setting a value. Users override any of them.

A preset may name another as its `base`, and give what changes for several tasks in `[multitask]`.
"""

import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, Location, UsageError
from amtool.settings import Settings, checked, flattened
from amtool.util.toml_tables import read_table

DEFAULT = "fast"


def names() -> list[str]:
    """List the presets, in alphabetical order."""
    found = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in found if name.endswith(".toml"))


def settings_for(
    preset: str | Settings = DEFAULT,
    config: Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    multitask: bool = False,
) -> Settings:
    """Combine the settings of a run. Each source overrides those before it.

    Args:
        preset: A preset's name, or the settings of a model to continue from.
        config: A TOML file of settings.
        overrides: Single values, under keys such as "dropout" or "network.dropout".
        multitask: Whether a named preset's `[multitask]` table applies.

    Raises:
        AmtoolError: If the preset, the file, a key or a value is not valid.
    """
    values = flattened(preset) if isinstance(preset, Settings) else _values(preset, multitask)
    if config is not None:
        values |= checked(read_table(config)[0], Location(str(config)))
    return Settings.of(values | checked(overrides or {}))


def overrides_of(settings: Mapping[str, Any] | None, **shorthands: object) -> dict[str, Any]:
    """Merge single settings with the `shorthands`, such as `epochs`, which win unless None."""
    if not isinstance(settings or {}, Mapping):
        raise UsageError("the settings must be a dictionary, such as {'dropout': 0.3}")
    given = {key: value for key, value in shorthands.items() if value is not None}
    return checked(settings or {}) | given


def _values(preset: str, multitask: bool) -> dict[str, Any]:
    if preset not in names():
        raise AmtoolError(f"there is no preset {preset!r}", remedy=f"use {', '.join(names())}")
    table = tomllib.loads(files(__name__).joinpath(f"{preset}.toml").read_text("utf-8"))
    base = _values(table.pop("base"), multitask) if "base" in table else {}
    for_multitask = checked(table.pop("multitask", {}))
    return base | checked(table) | (for_multitask if multitask else {})


def assigned(assignments: Iterable[str]) -> dict[str, Any]:
    """Read and check `KEY=VALUE` pairs. A value is TOML, or else a bare word.

    >>> assigned(["network.dropout=0.1", "precision=float32"])
    {'dropout': 0.1, 'precision': 'float32'}
    """
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise AmtoolError(f"{assignment!r} has no value", remedy="write KEY=VALUE")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        values |= checked({key: value})
    return values
