"""Records with named fields, of which one is a text and one may be its id."""

import json
from collections.abc import Collection, Iterable, Iterator

from amtool.errors import AmtoolError, Location
from amtool.formats import json_values
from amtool.formats.documents.prose import sentences_of_record
from amtool.formats.format import Fault, TextOptions
from amtool.graphs.graph import Sentence
from amtool.util.files import CUT, Line, line_too_long_error

TEXT, ID = "text", "id"
_LISTED = 30  # fields in a message


def read_json_lines(
    name: str, lines: Iterable[Line], options: TextOptions
) -> Iterator[Sentence | Fault]:
    """Yield the sentences of a file that has a JSON object on each line."""
    has_ids = None
    for line in (line for line in lines if line.text):
        location = Location(name, line.number)
        try:
            if line.text.endswith(CUT):
                raise line_too_long_error(location)
            fields = json_values.load(line.text)
            text_key, id_key = find_fields(fields, options)
            if has_ids is None:
                has_ids = id_key is not None
            text = json_values.optional(fields[text_key], str, f'"{text_key}"')
            id = fields[id_key] if id_key else None
            if type(id) not in (str, int, type(None)):
                found = json.dumps(id)[:40]
                raise AmtoolError(f'"{id_key}" must be a string or a whole number, but is {found}')
        except AmtoolError as error:
            remedy = error.remedy or "mend it, or give --from if the file is not JSON Lines"
            yield Fault(AmtoolError(error.problem, location, remedy))
            continue
        if id is None and has_ids:
            id = ""
        yield from sentences_of(text or "", None if id is None else str(id), location, options)


def is_record(line: str) -> bool:
    """Tell whether a line is a JSON object with a text and no graph."""
    try:
        fields = json_values.load(line)
    except AmtoolError:
        return False
    return bool(matching(fields, TEXT)) and not isinstance(fields.get("nodes"), list)


def sentences_of(
    text: str, id: str | None, location: Location, options: TextOptions
) -> list[Sentence | Fault]:
    """Split a record into sentences. If its file has no ids, it takes the number of its line."""
    id = options.id_of_line(location) if id is None else id.strip()
    if not id:
        return [Fault(AmtoolError("the record has no id", location, "give it one"))]
    found = sentences_of_record(id, text, location)
    for own in dict.fromkeys([id, *(each.id or id for each in found)]):
        if other := _owner(own, options):
            problem = f"the id {own} is also that of the record at {other}"
            remedy = "give each record its own, or name another field with --id-field"
            return [Fault(AmtoolError(problem, location, remedy))]
    options.ids[id] = str(location), len(found)
    return found


def _owner(id: str, options: TextOptions) -> str | None:
    """Find the earlier record that has this id, or gave it to one of its sentences."""
    if id in options.ids:
        return options.ids[id][0]
    record, _, number = id.rpartition(".")
    location, count = options.ids.get(record, (None, 0))
    return location if count > 1 and number in map(str, range(1, count + 1)) else None


def find_fields(names: Collection[str], options: TextOptions) -> tuple[str, str | None]:
    """Find the names of the text's field and of the id's, which need not be there unless named.

    Raises:
        AmtoolError: If a field is missing or ambiguous. The message lists those that exist.
    """
    text = _field(names, options.text_field or TEXT, "--text-field")
    if options.id_field is None and not matching(names, ID):
        return text, None
    return text, _field(names, options.id_field or ID, "--id-field")


def matching(names: Collection[str], wanted: str) -> list[str]:
    """List the names that are `wanted` or, if none is, those that differ only in case or spaces."""
    folded = wanted.strip().casefold()
    exact = [name for name in names if name == wanted]
    return exact or [name for name in names if name.strip().casefold() == folded]


def _field(names: Collection[str], wanted: str, flag: str) -> str:
    found = matching(names, wanted)
    if len(found) > 1:
        raise AmtoolError(f"{len(found)} fields are called {wanted!r}", remedy="rename all but one")
    if not found:
        listed = ", ".join([repr(name[:40]) for name in names if name.strip()][:_LISTED]) or "none"
        problem = f"there is no field {wanted!r} among {listed}"
        raise AmtoolError(problem, remedy=f"name one with {flag}")
    return found[0]
