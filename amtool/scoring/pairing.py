"""Which sentence of a system's file answers which sentence of the gold file.

Ids decide where the system has the gold file's, and the texts must then bear them out. Otherwise
the texts decide: a parse of plain text has only line numbers for ids, and many files have none.
Order settles what those leave open, but only where it allows one answer. Two files of one length
with no ids or texts pair by order, then, and two of different lengths do not pair at all.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress

from amtool.errors import AmtoolError, plural
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.places import check_words
from amtool.scoring.spelling import is_respelling, share_words, spellings

ALLOW_MISSING = "use --allow-missing to score it as empty"
_SAME_CORPUS = "give the gold file that the system parsed"
_QUOTED = 40  # characters of a sentence in a message

Answers = dict[int, Sentence]  # the system's sentences, by the index of the gold one
Candidates = Sequence[int]  # the indices of the gold sentences that one may answer, rising


class PairingError(AmtoolError):
    """Neither ids nor texts show that two files hold the same sentences."""


def pair(
    gold: Sequence[Sentence], system: Sequence[Sentence], *, allow_missing: bool = False
) -> list[Sentence]:
    """Find the system's sentence for each gold one, and return them in the gold order.

    With `allow_missing`, a gold sentence that the system lacks gets a blank one: see `is_blank`.

    Raises:
        PairingError: A system's sentence answers no gold one, or could answer several.
        AmtoolError: A gold sentence has no answer.
    """
    answers = _answers(gold, system)
    absent = [index for index in range(len(gold)) if index not in answers]
    if absent and not allow_missing:
        first = absent[0]
        others = f" (and {len(absent) - 1} more)" if len(absent) > 1 else ""
        problem = f"sentence {gold[first].id or first + 1}{others} is not in {_file(system)}"
        raise AmtoolError(problem, gold[first].location, ALLOW_MISSING)
    return [answers.get(index, Sentence(sentence.id)) for index, sentence in enumerate(gold)]


def pair_in_order(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[Sentence]:
    """Take the system's sentences as they come, whatever their ids and texts, if as many."""
    if len(gold) != len(system):
        where = system[0].location if system else None
        raise AmtoolError(_counts(gold, system), where, "to pair by order, give as many in each")
    return list(system)


def is_blank(sentence: Sentence) -> bool:
    """Tell whether a sentence only keeps the place of one that was absent or malformed."""
    return sentence.text is None and sentence.graph is None and sentence.tree is None


def _answers(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Answers:
    present = [sentence for sentence in system if not is_blank(sentence)]
    gold_ids = set(map(_id, gold))
    if not all(gold_ids) or not gold_ids.issuperset(map(_id, present)):
        return _by_text(gold, system)
    is_in_step = list(map(_id, gold)) == list(map(_id, system))
    may_be_chance = _are_line_numbers(present, len(gold))  # and so the gold ids without meaning to
    try:
        answers = dict(enumerate(system)) if is_in_step else _by_id(gold, present)
        _check_texts(
            gold, answers, is_respelling if may_be_chance and not is_in_step else share_words
        )
    except PairingError:
        if may_be_chance:
            with suppress(PairingError):
                return _by_text(gold, system)
        raise
    return answers


def _by_id(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Answers:
    expected = _index(gold)
    return {expected[id]: system[index] for id, index in _index(system).items()}


def _index(sentences: Sequence[Sentence]) -> dict[str | None, int]:
    positions: dict[str | None, int] = {}
    for index, sentence in enumerate(sentences):
        if positions.setdefault(_id(sentence), index) != index:
            problem = f"the id {sentence.id} is used twice"
            raise PairingError(problem, sentence.location, "give each sentence an id of its own")
    return positions


def _id(sentence: Sentence) -> str | None:
    """The id without the hash and the leading zeros that SDP gives a number."""
    return re.sub(r"^#?(?=[0-9]{8}$)0*(?=[0-9])", "", sentence.id) if sentence.id else None


def _are_line_numbers(sentences: Sequence[Sentence], lines: int) -> bool:
    """Whether the ids are numbers that rise, from one that is among the first `lines`."""
    ids = [_id(sentence) or "" for sentence in sentences]
    if not ids or not all(re.fullmatch("[0-9]{1,9}", id) for id in ids):
        return False
    numbers = list(map(int, ids))
    return numbers[0] <= lines and numbers == sorted(set(numbers))


def _check_texts(
    gold: Sequence[Sentence], answers: Answers, are_alike: Callable[[str, str], bool]
) -> None:
    """Refuse a pair of different sentences, which Smatch would score without noticing.

    A parser may respell a sentence. It is another one if the gold file has it elsewhere, or if the
    two are not alike.
    """
    expected = [spellings(sentence.text or "") for sentence in gold]
    known = set[str]().union(*expected) - {""}
    mismatches = []
    for index, answer in sorted(answers.items()):
        text = gold[index].text
        if not text or not answer.text or text == answer.text:
            continue
        found = spellings(answer.text)
        if not found & expected[index] and (found & known or not are_alike(text, answer.text)):
            mismatches.append((gold[index], answer))
    if mismatches:
        raise _mismatch(*mismatches[0], others=len(mismatches) - 1)


def _by_text(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Answers:
    """Pair sentences that share no ids, in the gold order if they can be in it, or else in any."""
    have_ids = all(s.id for s in (*gold, *system) if not is_blank(s))
    if len(system) > len(gold) and not have_ids:
        raise PairingError(_counts(gold, system), system[len(gold)].location, _SAME_CORPUS)
    candidates = _candidates(gold, system)
    for position, own in enumerate(candidates):
        if not own:
            if len(system) == len(gold) and not have_ids:
                _check_texts(gold, dict(enumerate(system)), is_respelling)
            raise _not_in_gold(system[position], gold)
    return _in_gold_order(gold, system, candidates) or _in_any_order(gold, system, candidates)


def _candidates(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[Candidates]:
    """List, for each of the system's sentences, the gold ones that it may answer."""
    everything = range(len(gold))
    texts = {at: sentence.text for at, sentence in enumerate(gold) if sentence.text}
    textless = [at for at in everything if at not in texts]
    by_characters = _grouped(("".join(text.split()), at) for at, text in texts.items())
    by_spelling = _grouped((each, at) for at, text in texts.items() for each in spellings(text))
    by_id = _grouped((_id(gold[at]), at) for at in everything)
    textless_by_id = _grouped((_id(gold[at]), at) for at in textless)

    def of(position: int, answer: Sentence) -> Candidates:
        id, text = _id(answer), answer.text
        if not text:
            return everything if _is_empty(answer) or not id else (by_id[id] or by_id[None])
        if found := by_characters["".join(text.split())]:
            return found
        if found := sorted({at for each in spellings(text) for at in by_spelling[each]}):
            return found
        if len(system) == len(gold) and position in texts and is_respelling(texts[position], text):
            return [position]
        return (textless_by_id[id] or textless_by_id[None]) if id else textless

    return [of(position, answer) for position, answer in enumerate(system)]


def _in_gold_order(
    gold: Sequence[Sentence], system: Sequence[Sentence], candidates: Sequence[Candidates]
) -> Answers | None:
    """Place each sentence as early as order allows, and as late. None if order allows no place.

    The place is certain if the two agree, or if the choice cannot change a score.
    """
    earliest, place = [], -1
    for own in candidates:
        at = bisect_right(own, place)
        if at == len(own):
            return None
        place = own[at]
        earliest.append(place)
    latest, place = [], len(gold)
    for own in reversed(candidates):
        place = own[bisect_left(own, place) - 1]
        latest.append(place)
    for answer, own, first, last in zip(system, candidates, earliest, latest[::-1], strict=True):
        if first != last and not _is_empty(answer):
            possible = own[bisect_left(own, first) : bisect_right(own, last)]
            if not _have_one_graph(gold[at] for at in possible):
                raise _ambiguous(answer, possible, gold, system)
    return dict(zip(earliest, system, strict=True))


def _in_any_order(
    gold: Sequence[Sentence], system: Sequence[Sentence], candidates: Sequence[Candidates]
) -> Answers:
    """Pair by text alone. A text that repeats is certain only if the choice changes no score."""
    by_candidates = _grouped(
        (own if isinstance(own, range) else tuple(own), position)
        for position, own in enumerate(candidates)
        if not _is_empty(system[position])
    )
    answers: Answers = {}
    for positions in sorted(by_candidates.values(), key=lambda own: len(candidates[own[0]])):
        found = [system[position] for position in positions]
        free = [at for at in candidates[positions[0]] if at not in answers]
        if len(found) > len(free):
            extra = found[len(free)]
            problem = f"{_name(extra)} is here more often than in {_file(gold)}"
            raise PairingError(problem, extra.location, _SAME_CORPUS)
        is_one_answer = len(found) == len(free) and _have_one_graph(found)
        if not is_one_answer and not _have_one_graph(gold[at] for at in free):
            raise _ambiguous(found[0], free, gold, system)
        answers.update(zip(free, found, strict=False))
    return answers


def _is_empty(sentence: Sentence) -> bool:
    """Whether it has no text and no nodes, and so scores as if it were absent."""
    return not sentence.text and not sentence.tree and not (sentence.graph or Graph()).nodes


def _have_one_graph(sentences: Iterable[Sentence]) -> bool:
    """Whether their graphs are the same, but for the names of variables."""
    graphs = (sentence.graph or Graph() for sentence in sentences)
    keys = (([n._replace(name=None) for n in g.nodes], g.edges, g.tops) for g in graphs)
    first = next(keys, None)
    return all(key == first for key in keys)


def _grouped(indices: Iterable[tuple[Hashable, int]]) -> Mapping[Hashable, list[int]]:
    groups = defaultdict(list)
    for key, index in indices:
        groups[key].append(index)
    return groups


def _mismatch(expected: Sentence, found: Sentence, others: int) -> PairingError:
    """Quote both sentences or, where they are much alike, the first token that differs."""
    if expected.tokens and found.tokens and share_words(expected.text or "", found.text or ""):
        try:
            check_words(expected, found)
        except AmtoolError as error:
            return PairingError(error.problem, error.location, _SAME_CORPUS)
    where = f"at {expected.location}" if expected.location else "in the gold corpus"
    more = f" (and {others:,} more differ)" if others else ""
    problem = (
        f"the files do not hold the same sentences: this is {_opening(found)}, "
        f"but {_opening(expected)} {where}{more}"
    )
    return PairingError(problem, found.location, _SAME_CORPUS)


def _not_in_gold(answer: Sentence, gold: Sequence[Sentence]) -> PairingError:
    nor_text = ", nor is its text" if answer.id and answer.text else ""
    problem = f"{_name(answer)} is not in {_file(gold)}{nor_text}"
    return PairingError(problem, answer.location, _SAME_CORPUS)


def _ambiguous(
    answer: Sentence, possible: Candidates, gold: Sequence[Sentence], system: Sequence[Sentence]
) -> PairingError:
    one, other = (gold[at].location or f"number {at + 1}" for at in (possible[0], possible[-1]))
    problem = f"cannot tell whether this answers the sentence at {one} or the one at {other}"
    remedy = "give both files the same ids"
    if not (answer.text and gold[possible[0]].text):
        remedy += ", or their texts"
    if len(system) < len(gold):
        problem = f"{_counts(gold, system)}: {problem}"
        remedy += ", or put an empty graph in the place of each that is missing"
    return PairingError(problem, answer.location, remedy)


def _counts(gold: Sequence[Sentence], system: Sequence[Sentence]) -> str:
    verb = "is" if len(system) == 1 else "are"
    only = "only " if len(gold) < len(system) else ""
    return (
        f"there {verb} {plural(len(system), 'sentence')}, but {only}{len(gold):,} in {_file(gold)}"
    )


def _name(sentence: Sentence) -> str:
    return f"sentence {sentence.id}" if sentence.id else f"the sentence {_opening(sentence)}"


def _opening(sentence: Sentence) -> str:
    text = sentence.text or ""
    return repr(text[:_QUOTED] + "..." if len(text) > _QUOTED else text)


def _file(sentences: Sequence[Sentence]) -> str:
    location = sentences[0].location if sentences else None
    return location.path if location else "the other corpus"
