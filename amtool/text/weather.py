"""The clause of a weather verb, whose *it* stands for nothing.

>>> weather_clause("so it has n't rained".split()), weather_clause("it has snow".split())
([1, 2, 4], [])
"""

from collections.abc import Sequence

from amtool.text.tables import WEATHER

_BETWEEN = frozenset({"to"}).union(*(words for name, words in WEATHER.items() if name != "verbs"))


def weather_clause(words: Sequence[str]) -> list[int]:
    """Find the clause of the weather verb that these lower-case words end in.

    Returns:
        The positions of *it* and the auxiliaries, and last that of the verb. The list is empty if
        the last word is not the verb of such a clause.
    """
    verb = subject = len(words) - 1
    while subject > 0 and (subject == verb or words[subject] in _BETWEEN):
        subject -= 1
    if subject == verb or words[subject] != "it":
        return []
    start = subject
    while start and words[start - 1] == "n't":
        start -= 1
    is_question = start and words[start - 1] in WEATHER["auxiliaries"] | WEATHER["before_stem"]
    start = start - 1 if is_question else subject
    verbs = [word for word in words[start:verb] if word != "it" and word not in WEATHER["adverbs"]]
    if not _agrees(words[verb], verbs):
        return []
    auxiliaries = (at for at in range(start, verb) if words[at] in WEATHER["auxiliaries"])
    return [*sorted([subject, *auxiliaries]), verb]


def _agrees(form: str, verbs: Sequence[str]) -> bool:
    """Whether a form is a verb's after these other verbs. After *keeps*, *rain* is a noun."""
    before, last = ["", "", *verbs][-2:]
    if form.endswith("ing"):
        return last in WEATHER["before_ing"]
    if form.endswith("ed"):
        return not last or last in WEATHER["before_ed"]
    if form.endswith("s"):
        return not last
    return last in WEATHER["before_stem"] or (last == "to" and before in WEATHER["before_to"])
