"""What the bank adds to labels and properties on the way to a tree, and restoring takes off again.

A tree is evaluated without the rule table, so it must itself say what was done to its graph. All
such notes start with `@`, which is therefore escaped in the corpus's own roles.
"""

from amtool.decomposition.rules import ARTIFICIAL_EDGE, MARK

# On the label of an edge:
VALUE = f"{MARK}value"  # it stands for a property, and its target for the value
IMPLIED = f"{MARK}implied"  # it becomes a pointer, and is in no supertag
AGAIN = f"{MARK}again"  # the graph has the edge once more. Any other repetition is dropped
FROM, TO = f"{MARK}from.", f"{MARK}to."  # that end was moved to the root of its token
EMPTY = f"{MARK}empty"  # the role is empty
# As the whole label of an edge:
PART = f"{MARK}part"  # its target has the beginning of the label of its origin
GLUE = f"{MARK}glue"  # it only holds two pieces of the graph together
NEXT_TOP = f"{MARK}top"  # it is glue, and its target is a further top
# As the name of a property:
ANCHORED = f"{MARK}anchored"  # the node has an anchor, which is its span
NO_TOP = f"{MARK}no-top"  # on a root that is a word's: it is no top
MENTION = f"{MARK}mention"  # the node is one with the others of its label
OUTGOING, INCOMING = f"{MARK}>", f"{MARK}<"  # with a role: a pointer to the edge's other end
COMPLETE = f"{MARK}complete"  # on the root: a node with no properties is to have none


def escaped(role: str) -> str:
    """Spell a corpus's role, or the name of a property, so that it cannot be taken for a note.

    >>> escaped("e@mail"), escaped("art-snt1"), original(escaped("100%40"))
    ('e%40mail', '%61rt-snt1', '100%40')
    """
    role = role.replace("%", "%25").replace(MARK, "%40")
    return f"%61{role[1:]}" if ARTIFICIAL_EDGE.fullmatch(role) else role or EMPTY


def role_of(label: str) -> str:
    """Return an edge's label as the rule table sees it: escaped, and with no notes."""
    return label.partition(MARK)[0]


def original(label: str) -> str:
    """Undo `escaped`, and take off any notes."""
    return role_of(label).replace("%61", "a").replace("%40", MARK).replace("%25", "%")


def is_feature(name: str) -> bool:
    """Tell the name of a corpus's own property from a note."""
    return name == EMPTY or not name.startswith(MARK)
