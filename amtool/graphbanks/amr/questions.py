"""Correct a parsed question that has lost its *when*, *where*, *why* or *how*.

AMR marks what is asked for with `amr-unknown`: *Where did she sing?* has it as the `:location` of
`sing-01`, and *Why did she sing?* as the `:ARG0` of a `cause-01`.
"""

from collections.abc import Sequence

from amtool.graphbanks.amr.draft import UNKNOWN
from amtool.graphbanks.amr.editing import Editor
from amtool.graphbanks.amr.english import ASKED_ROLES, AUXILIARIES, is_frame
from amtool.text.words import Word


def correct_questions(editor: Editor, words: Sequence[Word]) -> None:
    """Give `amr-unknown` to each question word that has no node and stands before an auxiliary.

    A question mark that made a yes-no question of its clause then loses its own.
    """
    for at, word in enumerate(words[:-1]):
        role = ASKED_ROLES.get(word.lower)
        if role is None or words[at + 1].lower not in AUXILIARIES or editor.labels(at):
            continue
        mark = next((m for m in range(at, len(words)) if words[m].lower == "?"), None)
        if mark is None and at:  # only a sentence's first word asks without one
            continue
        frames = (node.token for node in editor.nodes.values() if is_frame(node.label))
        verb = editor.top(min((token for token in frames if token > at), default=-1))
        asked = editor.nearest(at) if verb is None else verb
        if mark and any(p.node == asked for p in editor.parents(editor.find(mark, UNKNOWN))):
            editor.absorb(asked, mark)
        if role == "cause":
            root = editor.root  # `add_above` may move it, but the clause is to stay the top
            cause = editor.add_above(asked, "ARG1", "cause-01", at)
            editor.add(cause, "ARG0", UNKNOWN, at, lexical=False)
            editor.root = root
        else:
            editor.add(asked, role, UNKNOWN, at)
