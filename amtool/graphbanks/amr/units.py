"""The nodes that a unit or a currency stands for: *mg* is a `mass-quantity` of `milligram`."""

from typing import NamedTuple

from amtool.graphbanks.amr.english import MEASURES, TEMPERATURE_SCALES
from amtool.text.inflection import lemmas
from amtool.text.normalization import normal_form
from amtool.text.tables import CURRENCIES, UNITS, Unit
from amtool.text.words import Word

PERCENTAGE = "percentage-entity"


class Measure(NamedTuple):
    """The subgraph that a unit stands for, such as `mass-quantity :unit milligram`.

    Attributes:
        kinds: The concepts that the quantity may have, the default first.
        role: The role that leads to the unit: `unit` or `scale`. A percentage has none.
        concept: The unit's own concept. A percentage has none.
    """

    kinds: tuple[str, ...]
    role: str | None = None
    concept: str | None = None

    @property
    def number_role(self) -> str:
        """The role by which the quantity has its number."""
        return "quant" if self.role else "value"


def measure_of(word: Word) -> Measure | None:
    """Return the subgraph that a word stands for as a unit or a currency, or None.

    A unit that is spelled out, such as *feet*, gets one wherever it stands, though it may be an
    ordinary noun there.
    """
    if word.token.replacement in TEMPERATURE_SCALES.values():
        return Measure(("temperature-quantity",), "scale", word.token.replacement)
    if word.kind == "unit":
        unit = UNITS.get(normal_form(word.token.form))
        return _measure(unit) if unit else None
    if word.kind == "currency":
        return _measure(CURRENCIES.get(word.lower) or Unit(word.lower))
    return _SPELLED.get(word.lower) or _SPELLED.get(lemmas(word.lower, "noun")[0])


def _measure(unit: Unit) -> Measure:
    if unit.measures == "percentage":
        return Measure((PERCENTAGE,))
    kinds = (f"{unit.measures}-quantity",)
    return Measure(kinds, "scale", unit.scale) if unit.scale else Measure(kinds, "unit", unit.name)


def _spelled() -> dict[str, Measure]:
    units = (*UNITS.values(), *CURRENCIES.values())
    found = {unit.name: _measure(unit) for unit in units if unit.name != "won"}  # likelier a verb
    for name in {name for names in MEASURES.values() for name in names}:
        kinds = tuple(f"{kind}-quantity" for kind, names in MEASURES.items() if name in names)
        found[name] = Measure(kinds, "unit", name)
    return found


_SPELLED = _spelled()
