"""Which sentence of a system's file answers which sentence of the gold file.

Ids decide where both files have them, and order otherwise. The text settles two cases that those
would get wrong: parses of plain text, whose ids are only line numbers, and a file without ids that
leaves a sentence out. It also shows when a pair is not one sentence.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from unicodedata import combining, normalize

from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence
from amtool.scoring.places import letters

ALLOW_MISSING = "use --allow-missing to score it as empty"
_SAME_CORPUS = "give the gold file that the system parsed"
_QUOTED = 40  # characters of a sentence in a message


def pair(
    gold: Sequence[Sentence], system: Sequence[Sentence], *, allow_missing: bool = False
) -> list[Sentence]:
    """Find the system's sentence for each gold one, and return them in the gold order.

    With `allow_missing`, a gold sentence that the system lacks gets a blank one: see `is_blank`.

    Raises:
        AmtoolError: A sentence is missing or extra, an id that is needed is used twice, or the two
            texts of a pair are different sentences.
    """
    answers = _answers(gold, system)
    _check_texts(gold, answers)
    absent = [index for index in range(len(gold)) if index not in answers]
    if absent and not allow_missing:
        first = absent[0]
        others = f" (and {len(absent) - 1} more)" if len(absent) > 1 else ""
        problem = f"sentence {gold[first].id or first + 1}{others} is not in {_file(system)}"
        raise AmtoolError(problem, gold[first].location, ALLOW_MISSING)
    return [answers.get(index, Sentence(sentence.id)) for index, sentence in enumerate(gold)]


def _check_texts(gold: Sequence[Sentence], answers: Mapping[int, Sentence]) -> None:
    """Refuse a pair of different sentences, which Smatch would score without noticing.

    A parser may respell a sentence. It is another one if the gold file has it elsewhere, or if the
    two have few words in common.
    """
    spellings = [letters(sentence.text or "").lower() for sentence in gold]
    known = set(spellings) - {""}
    mismatches = []
    for index, answer in sorted(answers.items()):
        text = gold[index].text
        if not text or not answer.text:
            continue
        spelling = letters(answer.text).lower()
        if spelling == spellings[index]:
            continue
        if spelling in known or not _share_words(text, answer.text):
            mismatches.append((gold[index], answer))
    if mismatches:
        expected, found = mismatches[0]
        where = f"at {expected.location}" if expected.location else "in the gold corpus"
        others = f" (and {len(mismatches) - 1:,} more differ)" if len(mismatches) > 1 else ""
        problem = (
            f"the files do not hold the same sentences: this is {_opening(found)}, "
            f"but {_opening(expected)} {where}{others}"
        )
        raise AmtoolError(problem, found.location, _SAME_CORPUS)


def _opening(sentence: Sentence) -> str:
    text = sentence.text or ""
    return repr(text[:_QUOTED] + "..." if len(text) > _QUOTED else text)


def _share_words(one: str, other: str) -> bool:
    """Whether one text has most words of the other. Punctuation alone may be spelled as words."""
    few, many = sorted(map(_words, (one, other)), key=Counter.total)
    return not few or 2 * (few & many).total() > few.total()


def _words(text: str) -> Counter[str]:
    unaccented = "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
    return Counter(re.findall(r"[^\W_]+", unaccented))


def is_blank(sentence: Sentence) -> bool:
    """Tell whether a sentence only keeps the place of one that was absent or malformed."""
    return sentence.text is None and sentence.graph is None and sentence.tree is None


def _answers(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[int, Sentence]:
    """Map the index of each gold sentence to the system's sentence, by id, by text or by order."""
    gold_ids = [_id(sentence) for sentence in gold]
    if gold_ids == [_id(sentence) for sentence in system]:
        return dict(enumerate(system))
    by_text = _by_text(gold, system)
    present = [sentence for sentence in system if not is_blank(sentence)]
    if all(gold_ids) and all(sentence.id for sentence in present):
        renumbered = not {_id(sentence) for sentence in present} <= set(gold_ids)
        same_texts = len(gold) == len(by_text) == len(system)
        return by_text if renumbered and same_texts else _by_id(gold, present)
    if len(system) > len(gold):
        problem = f"there are {len(system)} sentences, but only {len(gold)} in {_file(gold)}"
        raise AmtoolError(problem, system[len(gold)].location, _SAME_CORPUS)
    return by_text if len(by_text) == len(system) else dict(enumerate(system))


def _by_id(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[int, Sentence]:
    expected, found = _index(gold), _index(system)
    for sentence in system:
        if _id(sentence) not in expected:
            problem = f"sentence {sentence.id} is not in {_file(gold)}"
            raise AmtoolError(problem, sentence.location, _SAME_CORPUS)
    return {expected[id]: system[index] for id, index in found.items()}


def _by_text(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[int, Sentence]:
    """Find the system's texts among the gold ones, in order, for as long as that succeeds."""
    answers: dict[int, Sentence] = {}
    for index, sentence in enumerate(gold):
        if len(answers) < len(system) and _could_answer(system[len(answers)], sentence):
            answers[index] = system[len(answers)]
    return answers


def _could_answer(answer: Sentence, gold: Sentence) -> bool:
    if answer.text is None or gold.text is None:
        return is_blank(answer)
    return letters(answer.text).lower() == letters(gold.text).lower()


def _id(sentence: Sentence) -> str | None:
    """The id without the hash and the leading zeros that SDP gives a number."""
    return sentence.id and re.sub(r"^#?(?=[0-9]{8}$)0*(?=[0-9])", "", sentence.id)


def _index(sentences: Sequence[Sentence]) -> dict[str | None, int]:
    positions: dict[str | None, int] = {}
    for index, sentence in enumerate(sentences):
        if positions.setdefault(_id(sentence), index) != index:
            problem = f"the id {sentence.id} is used twice"
            raise AmtoolError(problem, sentence.location, "give each sentence an id of its own")
    return positions


def _file(sentences: Sequence[Sentence]) -> str:
    location = sentences[0].location if sentences else None
    return location.path if location else "the other corpus"
