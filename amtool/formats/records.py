"""From lines to records, each of which holds one sentence, in bounded memory.

A format's `split` passes on the lines that matter, and puts END after the last of each record. It
holds no lines itself, so a record that never ends is noticed here, as soon as it is too long.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from amtool.errors import AmtoolError, Location
from amtool.graphs.declarations import Declaration, declared
from amtool.util.files import CUT, Line, line_too_long_error
from amtool.util.limits import MAX_CHARACTERS, MAX_LINES

END = None
Split = Iterator[Line | None]
_HEAD = 20  # lines that are kept of too long a record, for its id


@dataclass(slots=True)
class Record:
    """The lines of one sentence. A decoder notes the `id` early, so that errors can name it.

    A record past a limit has a `fault`, and only its first lines. `graphbank` is the one to assume
    if the lines name none, and `is_requested` says that the user named it.
    """

    path: str
    lines: Sequence[Line]
    id: str | None = None
    fault: AmtoolError | None = None
    graphbank: str | None = None
    is_requested: bool = False

    @property
    def location(self) -> Location:
        return Location(self.path, self.lines[0].number)

    def bank_to_read_as(self, stated: str | None) -> Declaration:
        """Choose whose conventions to read the lines by, given the bank that they state, if any.

        Any graph can be read verbatim, and a verbatim one as any bank's, so there a request wins.
        """
        own, assumed = declared(stated), declared(self.graphbank)
        is_overridden = self.is_requested and (own.verbatim or assumed.verbatim)
        return assumed if is_overridden or not stated else own

    def error(self, problem: str, line: Line, remedy: str | None = None) -> AmtoolError:
        """Make an error that points at one of the record's lines, for the caller to raise."""
        return AmtoolError(problem, Location(self.path, line.number), remedy)


def single_lines(lines: Iterable[Line]) -> Split:
    """Split a file so that each line that is not blank is a record."""
    for line in lines:
        if line.text:
            yield line
            yield END


def paragraphs(lines: Iterable[Line]) -> Split:
    """Split a file into records at its blank lines."""
    return (line if line.text else END for line in lines)


def records(path: str, split: Split) -> Iterator[Record]:
    """Group the output of a format's `split` into records. One that is too long gets a `fault`."""
    run: list[Line] = []
    size = 0
    for line in split:
        if line is not END:
            run.append(line)
            size += len(line.text)
            if size <= MAX_CHARACTERS and len(run) <= MAX_LINES and line.text[-1] != CUT:
                continue
            yield Record(path, run[:_HEAD], fault=_too_long(path, run))
            for rest in split:  # drop what is left of it
                if rest is END:
                    break
        elif run:
            yield Record(path, run)
        run, size = [], 0
    if run:
        yield Record(path, run)


def look_ahead(records: Iterator[Record], seen: list[Record], *, goes_on: bool) -> Iterator[Record]:
    """Yield the first records that have no fault, until they add up to the size limit of one.

    Args:
        records: The records of a file. Those that are looked at are used up.
        seen: Receives every record that is used up, so that the caller can read it again.
        goes_on: Whether reading goes on after a faulty record. If not, this stops there too, since
            skipping the rest of an overlong record takes time.
    """
    size = count = 0
    for record in records:
        seen.append(record)
        if not record.fault:
            yield record
        size += sum(len(line.text) for line in record.lines)
        count += len(record.lines)
        if (record.fault and not goes_on) or size > MAX_CHARACTERS or count > MAX_LINES:
            return


def _too_long(path: str, run: Sequence[Line]) -> AmtoolError:
    if run[-1].text.endswith(CUT):
        return line_too_long_error(Location(path, run[-1].number))
    limit = f"{MAX_LINES:,} lines" if len(run) > MAX_LINES else f"{MAX_CHARACTERS:,} characters"
    return AmtoolError(
        f"it has more than {limit}, which is the limit",
        Location(path, run[0].number),
        "check that the sentences are set apart as the format asks",
    )
