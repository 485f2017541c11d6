"""The lengths of sentences: which are too long to parse, and which share a batch."""

from collections.abc import Iterator, Sequence

from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence
from amtool.util.limits import MAX_TEXT, MAX_TOKENS

# With padding, so long sentences get smaller batches. Larger ones gain little, and take memory.
BATCH_TOKENS = 1600


def check_length(sentence: Sentence, max_tokens: int = MAX_TOKENS) -> Sentence:
    """Return the sentence as it is, if it is short enough to parse.

    Raises:
        AmtoolError: If it has over `max_tokens` tokens or, untokenised, over MAX_TEXT characters.
    """
    if sentence.tokens is None:
        length, limit, unit = len(sentence.text or ""), MAX_TEXT, "characters"
    else:
        length, limit, unit = len(sentence.tokens), max_tokens, "tokens"
    if length > limit:
        raise AmtoolError(
            f"this sentence has {length:,} {unit}, and the limit is {limit:,}",
            sentence.location,
            "split it into sentences: `amtool parse --split-sentences` does so at full stops",
        )
    return sentence


def batches_by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Yield the indices of sentences in batches of like length, the shortest first.

    A batch has at most `size` sentences and, unless it is one sentence, at most BATCH_TOKENS tokens
    with its padding. Sentences of length 0 are left out.

    >>> list(batches_by_length([9, 2, 0, 8, 3], 2))
    [[1, 4], [3, 0]]
    >>> list(batches_by_length([BATCH_TOKENS + 1], 2))
    [[0]]
    """
    batch: list[int] = []
    for length, index in sorted((n, index) for index, n in enumerate(lengths) if n):
        if batch and (len(batch) == size or (len(batch) + 1) * length > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
