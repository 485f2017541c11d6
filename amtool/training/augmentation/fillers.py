"""Values, units, names and addresses, drawn at random to take the place of a corpus's own."""

import tomllib
from importlib.resources import files
from random import Random

from amtool.text import tables

_TABLE = tomllib.loads(files(__package__).joinpath("fillers.toml").read_text("utf-8"))
_UNITS, _SYLLABLES = _TABLE["units"].split(), _TABLE["syllables"].split()
_WORDS = {value: word for word, value in tables.CARDINALS.items()}
_SHORT_DAYS = [day for day in tables.WEEKDAYS if day not in tables.WEEKDAY_NAMES]

MEASURES = frozenset(_TABLE["measures"].split())


class Fillers:
    """Each method draws the text of one filler. A form that is listed twice is twice as likely."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def number(self) -> str:
        """Draw a number in digits or in words. It is never 1, so that a plural noun stays right."""
        randint = self.random.randint
        forms = [
            str(randint(2, 30)),
            str(randint(2, 999)),
            f"{randint(1000, 99_999):,}",
            f"{randint(0, 99)}.{randint(1, 9)}",
            self._spelled(randint(2, 20)),
            self._spelled(randint(11, 99)),
            self._spelled(randint(21, 99)),
            self._spelled(randint(101, 999)),
        ]
        return self.random.choice(forms)

    def negative(self) -> str:
        size = self.random.randint(2, 99)
        return self.random.choice([f"-{size}", f"-{size}", f"-{size / 10}", f"minus {size}"])

    def fraction(self) -> str:
        part = self.random.choice(["1/2", "1/3", "2/3", "1/4", "3/4", "3/8", "½", "¼", "¾"])
        whole = self.random.choice(["", str(self.random.randint(1, 12))])
        return f"{whole} {part}".strip() if "/" in part else whole + part

    def time(self) -> str:
        hour, minutes = self.random.randint(1, 12), self.random.choice(["", "", ":15", ":30"])
        half = self.random.choice(["am", "pm", "am", "pm", "a.m.", "p.m.", "AM", "PM"])
        forms = [f"{hour}{minutes} {half}"] * 4 + [f"{hour}{minutes}{half}"]
        forms += [f"{hour + 11}:{self.random.randint(0, 59):02}", f"{_WORDS[hour]} o'clock"]
        return self.random.choice(forms)

    def date(self) -> str:
        randint = self.random.randint
        year, month, day = randint(1950, 2049), randint(1, 12), randint(1, 28)
        return self.random.choice([f"{year}-{month:02}-{day:02}", f"{month}/{day}/{year}"])

    def weekday(self) -> str:
        return self.random.choice(_SHORT_DAYS).title()

    def currency(self) -> str:
        return self.random.choice(["£", "€", *tables.CURRENCIES])

    def scale_of_money(self) -> str:
        return self.random.choice(["m", "M", "k", "K", "bn"])

    def unit(self) -> str:
        known = [unit for unit in tables.UNITS if not unit.isupper()]
        unknown = "".join(self.random.choices("bcdfghklmnpqrstvwz", k=self.random.randint(2, 3)))
        choices = [*self.random.sample(known, 4), *self.random.sample(_UNITS, 3), unknown]
        return self.random.choice([*choices, self.random.choice(["€", "°C", "°F"])])

    def state(self) -> str:
        return self.random.choice(list(tables.STATES))

    def name(self) -> str:
        return self._word().title()

    def address(self) -> str:
        host = f"{self._word()}.{self.random.choice(_TABLE['domains'])}"
        if self.random.random() < 0.3:
            return f"{self._word()}@{host}"
        path = self.random.choice(_TABLE["paths"]).format(self._word(), self._word())
        return f"{self.random.choice(_TABLE['schemes'])}{host}{path}"

    def _word(self) -> str:
        return "".join(self.random.choices(_SYLLABLES, k=self.random.randint(2, 4)))

    def _spelled(self, number: int) -> str:
        if number in _WORDS:
            return _WORDS[number]
        if number < 100:
            return _WORDS[number // 10 * 10] + self.random.choice("-- ") + _WORDS[number % 10]
        hundreds, rest = f"{_WORDS[number // 100]} hundred", number % 100 or 1
        return hundreds + self.random.choice([" ", " and "]) + self._spelled(rest)
