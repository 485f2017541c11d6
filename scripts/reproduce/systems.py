"""The rows of the table: a preset, trained on each corpus alone or on all of them together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from amtool.errors import AmtoolError
from amtool.settings import Settings, flattened
from amtool.training import presets
from scripts.reproduce import paper
from scripts.reproduce.store import digest, identity

MULTITASK = "+multitask"


class Resource(NamedTuple):
    """Word vectors, an encoder or a spaCy pipeline. `label` is its name in the table."""

    name: str
    label: str
    identity: str

    @staticmethod
    def named(name: str | None, *, on_hub: bool = False) -> "Resource | None":
        """A name that cannot be `on_hub` is checked now, and not hours later."""
        if not name:
            return None
        path = Path(name).expanduser()  # make passes a ~ on as it is
        if path.exists():
            return Resource(str(path.resolve()), path.resolve().name, identity(str(path)))
        if not on_hub and not (name.isidentifier() and find_spec(name)):
            problem = f"{name} is neither a path nor an installed spaCy pipeline"
            raise AmtoolError(problem, remedy="check the path, or install the pipeline")
        return Resource(name, name, identity(name))


@dataclass(frozen=True)
class System:
    """`substitute` says what it has in place of its preset's vectors or encoder."""

    name: str
    settings: Settings
    digest: str
    substitute: str | None = None
    lack: str | None = None

    @property
    def preset(self) -> str:
        return self.name.removesuffix(MULTITASK)

    @property
    def multitask(self) -> bool:
        return self.name.endswith(MULTITASK)

    @property
    def title(self) -> str:
        return f"{self.name}, with {self.substitute}" if self.substitute else self.name


def systems_for(
    names: Sequence[str],
    overrides: Mapping[str, Any],
    vectors: Resource | None,
    encoder: Resource | None,
) -> list[System]:
    """The encoder goes to the presets that have one, and the vectors to the others."""
    for key, option in (("seed", "--seeds"), ("vectors", "--vectors"), ("encoder", "--encoder")):
        if key in overrides:
            raise AmtoolError(f"--set cannot change {key} here", remedy=f"give {option}")
    return [_system(name, overrides, vectors, encoder) for name in dict.fromkeys(names)]


def _system(
    name: str, overrides: Mapping[str, Any], vectors: Resource | None, encoder: Resource | None
) -> System:
    preset, multitask = name.removesuffix(MULTITASK), name.endswith(MULTITASK)
    own_encoder = presets.settings_for(preset).network.encoder
    needs_vectors = preset == "paper-glove"
    key, resource = ("encoder", encoder) if own_encoder else ("vectors", vectors)
    given = {**overrides, key: resource.name} if resource else overrides
    settings = presets.settings_for(preset, None, given, multitask=multitask)
    found = digest(flattened(settings), resource and resource.identity)
    if resource is None:
        lack = f"it needs VECTORS=FILE; the paper's is {paper.VECTORS}" if needs_vectors else None
        return System(name, settings, found, lack=lack)
    usual = own_encoder or (paper.VECTORS if needs_vectors else "")
    if _bare(resource.label) == _bare(usual):
        return System(name, settings, found)
    return System(name, settings, found, resource.label + f" in place of {usual}" * bool(usual))


def _bare(name: str) -> str:
    return name.removeprefix("google-bert/").removesuffix(".gz")
