"""Every setting of a model, with its type and range.

The values live in the presets, and docs/reference/settings.md says what each setting means.
Settings come in three tables, and no two tables share a key, so `dropout` is short for
`network.dropout`.

The settings of format version 1 have no defaults. Any other needs one, here, with the value under
which a model behaves as if there were no such setting: it is what older model folders get.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

from amtool.errors import AmtoolError, Location

BATCH_SIZE = 128  # sentences that are parsed at once, which changes no result


class Range(NamedTuple):
    """The values that a setting allows: in words for an error message, and as a test."""

    description: str
    holds: Callable[[Any], bool]


Count = Annotated[int, Range("a whole number from 1", lambda value: value >= 1)]
Natural = Annotated[int, Range("a whole number from 0", lambda value: value >= 0)]
Amount = Annotated[float, Range("a number from 0", lambda value: 0 <= value < math.inf)]
Positive = Annotated[float, Range("a number above 0", lambda value: 0 < value < math.inf)]
Share = Annotated[float, Range("a number from 0 and below 1", lambda value: 0 <= value < 1)]
Name = Annotated[str, Range("a name or a path", lambda value: True)]
Switch = Annotated[bool, Range("true or false", lambda value: True)]


def _one_of(*choices: str) -> Range:
    return Range(f"{', '.join(choices[:-1])} or {choices[-1]}", choices.__contains__)


PRECISIONS = ("auto", "float32", "bfloat16")


@dataclass(frozen=True)
class NetworkSettings:
    """What the network reads, its architecture, its sizes and its dropout rates."""

    architecture: Annotated[str, _one_of("fast", "paper")]
    encoder: Name
    tuned_layers: Natural
    layer_bands: Natural
    pooling: Annotated[str, _one_of("first", "last", "mean")]
    vectors: Name
    max_vectors: Count
    max_words: Count
    min_word_count: Count
    max_supertags: Count
    max_templates: Count
    word_size: Natural
    lemma_size: Natural
    tag_size: Natural
    entity_size: Natural
    spelling_size: Natural
    lstm_size: Count
    lstm_layers: Natural
    task_lstms: Switch
    arc_size: Count
    label_size: Count
    supertag_size: Count
    lexical_size: Count
    span_size: Count
    word_dropout: Share
    rare_word_count: Amount
    tag_dropout: Share
    input_dropout: Share
    dropout: Share
    recurrent_dropout: Share
    tagger_dropout: Share
    property_size: Count = 96
    encoder_layers: Natural = 0


@dataclass(frozen=True)
class TrainingSettings:
    """The batches, the losses, the optimiser and the use of variants and silver data."""

    seed: Natural
    epochs: Count
    patience: Count
    batch_tokens: Count
    batch_sentences: Natural
    length_noise: Share
    min_batches: Count
    accumulate: Count
    arc_loss: Annotated[str, _one_of("softmax", "hinge")]
    tagger_loss: Annotated[str, _one_of("sum", "mean")]
    learning_rate: Positive
    encoder_learning_rate: Positive
    schedule: Annotated[str, _one_of("linear", "constant")]
    warmup: Share
    beta1: Share
    beta2: Share
    weight_decay: Amount
    max_gradient_norm: Amount
    precision: Annotated[str, _one_of(*PRECISIONS)]
    dev_sentences: Natural
    augmentation: Amount = 0.0
    silver_weight: Positive = 1.0
    gold_epochs: Natural = 2
    small_corpus: Natural = 0


@dataclass(frozen=True)
class ParsingSettings:
    """How the decoder searches. These can be changed after training."""

    supertag_types: Count
    reattachments: Natural
    seen_bonus: Amount


@dataclass(frozen=True)
class Settings:
    """All the settings of a model, in their three tables."""

    network: NetworkSettings
    training: TrainingSettings
    parsing: ParsingSettings

    @staticmethod
    def of(values: Mapping[str, Any]) -> "Settings":
        """Build the settings from what `checked` returns. A key with a default may be absent."""
        tables = {}
        for name, table in _TABLES.items():
            given = {key: values[key] for key in get_type_hints(table) if key in values}
            tables[name] = table(**given)
        return Settings(**tables)


class _Key(NamedTuple):
    table: str
    kind: type
    allowed: Range


_TABLES = get_type_hints(Settings)
_KEYS = {
    key: _Key(name, *get_args(hint))
    for name, table in _TABLES.items()
    for key, hint in get_type_hints(table, include_extras=True).items()
}


def checked(values: Mapping[str, Any], location: Location | None = None) -> dict[str, Any]:
    """Validate some settings, and flatten them to their bare keys.

    >>> checked({"network": {"dropout": 0}, "training.epochs": 3, "seed": 7})
    {'dropout': 0.0, 'epochs': 3, 'seed': 7}

    Raises:
        AmtoolError: At `location`, for an unknown key or a value of the wrong type or range.
    """
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, Mapping):
            flat |= checked({f"{name}.{key}": inner for key, inner in value.items()}, location)
            continue
        given_table, _, key = name.rpartition(".")
        if key not in _KEYS or given_table not in ("", _KEYS[key].table):
            raise AmtoolError(f"there is no setting {name!r}", location, _suggestion(key))
        kind, allowed = _KEYS[key].kind, _KEYS[key].allowed
        accepted = (float, int) if kind is float else (kind,)
        if type(value) not in accepted or not allowed.holds(value):  # isinstance would pass a bool
            raise AmtoolError(f"{name} must be {allowed.description}, not {value!r}", location)
        flat[key] = kind(value)
    return flat


def flattened(settings: Settings) -> dict[str, Any]:
    """Return every setting under its bare key. `Settings.of` is the inverse."""
    return checked(asdict(settings))


def _suggestion(key: str) -> str:
    if close := get_close_matches(key, _KEYS, n=1):
        return f"did you mean {_KEYS[close[0]].table}.{close[0]}?"
    return "the settings are " + ", ".join(_KEYS)
