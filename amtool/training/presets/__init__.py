"""Presets are TOML files, here, that give every setting a value. Users override any of them."""

import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, Location
from amtool.settings import Settings, checked

DEFAULT = "fast"


def names() -> list[str]:
    found = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in found if name.endswith(".toml"))


def settings_for(
    preset: str = DEFAULT, config: Path | None = None, overrides: Mapping[str, Any] | None = None
) -> Settings:
    """The preset's settings, overridden by a TOML file and then by single values."""
    if preset not in names():
        raise AmtoolError(f"there is no preset {preset!r}", remedy=f"use {', '.join(names())}")
    values = checked(tomllib.loads(files(__name__).joinpath(f"{preset}.toml").read_text("utf-8")))
    if config is not None:
        values |= checked(_read(config), Location(str(config)))
    return Settings.of(values | checked(overrides or {}))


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


def _read(path: Path) -> dict[str, Any]:
    location = Location(str(path))
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise AmtoolError(f"cannot read the settings: {error.strerror}", location) from None
    except UnicodeDecodeError:
        raise AmtoolError("the file is not UTF-8", location, "save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        remedy = "write one setting a line, such as dropout = 0.3"
        raise AmtoolError(f"this is not TOML: {error}", location, remedy) from None
