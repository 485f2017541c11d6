"""The graphs of one bank, from an MRP file that may hold several under the same ids.

A file with no graph of that bank is read whole, since `-g` also overrides what a file says. Which
case it is shows only at the first such graph, so the lines before that wait in a temporary file.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO

from amtool.errors import AmtoolError, Location, plural
from amtool.formats.format import Fault
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence

_IN_MEMORY = 1 << 22  # bytes of waiting lines


def selected(
    results: Iterable[Sentence | Fault],
    graphbank: str,
    name: str,
    report: Callable[[str], object],
    *,
    only_for_text: bool = False,
) -> Iterator[Sentence | Fault]:
    """Leave out the graphs of other banks, and lines whose `targets` do not ask for this one.

    Args:
        results: What a file's lines decode to. Faults are passed on, in their place.
        graphbank: The bank to select.
        name: What messages call the file.
        report: Takes a message that says how many lines were left out, if any.
        only_for_text: Whether the graphs are of no use. A file that has several banks but not this
            one then gives the first line of each id.

    Raises:
        AmtoolError: If no line asks for the bank, or if the file has several banks but not this.
    """
    others: dict[str, None] = {}  # the other banks, in order
    is_found = False
    total = kept = waiting = 0
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        for result in results:
            total += 1
            if isinstance(result, Sentence):
                if not _is_asked_for(result, graphbank):
                    continue
                if result.graphbank and result.graphbank != graphbank:
                    others[result.graphbank] = None
                    if is_found:
                        continue
                elif result.graphbank and not is_found:
                    is_found = True
                    for earlier in _reloaded(spool, waiting):
                        if isinstance(earlier, Fault) or earlier.graphbank is None:
                            kept += 1
                            yield earlier
            if others and not is_found:
                pickle.dump(result, spool)
                waiting += 1
            else:
                kept += 1
                yield result
        if not is_found:
            if len(others) > 1 and not only_for_text:
                problem = f"the file has graphs of {', '.join(others)}, and none of {graphbank}"
                raise AmtoolError(problem, Location(name), "select one with amtool convert -g")
            rest = _reloaded(spool, waiting)
            for result in _first_of_each_id(rest) if len(others) > 1 else rest:
                kept += 1
                yield result
    if total and not kept:
        problem = f'no line has {graphbank} among its "targets"'
        raise AmtoolError(problem, Location(name), "name one that they list with -g")
    if kept < total:
        report(f"{name}: selected {graphbank}, and left out {plural(total - kept, 'other line')}")


def _is_asked_for(sentence: Sentence, graphbank: str) -> bool:
    targets = sentence.metadata.get("targets")
    if not targets or not isinstance(targets, list) or declared(graphbank).verbatim:
        return True
    return graphbank in (str(target).lower() for target in targets)


def _first_of_each_id(results: Iterable[Sentence | Fault]) -> Iterator[Sentence | Fault]:
    seen = set()
    for result in results:
        if isinstance(result, Sentence) and result.id is not None:
            if (result.id, result.text) in seen:
                continue
            seen.add((result.id, result.text))
        yield result


def _reloaded(spool: IO[bytes], count: int) -> Iterator[Sentence | Fault]:
    spool.seek(0)
    for _ in range(count):
        yield pickle.load(spool)
