"""Learn the names of the sources, so that like words get like types.

Each role is watched in the trees of the corpus. One whose owner mostly modifies the other end gets
the source `mod`. The others are arguments. A role that mostly comes first among its word's
arguments gets `s`, and each other one the first of `o`, `o2`, ... that no role has which it often
meets. So an agent and an experiencer share a name, and an agent and a theme do not.

The weights of `[subjects]` then say which argument is `s` where the usual one is missing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from glob import escape
from itertools import chain, count, permutations
from typing import Any

from amtool.decomposition.repair import Plan
from amtool.decomposition.rules import ARTIFICIAL_EDGE
from amtool.graphbanks.graphs.notes import PART, role_of

MODIFIER_SHARE = 0.7  # of its uses, from which a role is a modifier
SUBJECT_SHARE = 0.6  # of its meetings with other arguments, in which a subject comes first
MAX_CLASH = 0.1  # of its uses, in which a role may meet another of the same name


@dataclass
class Habits:
    """How the roles behave in the trees of a corpus. Each is known in lower case.

    Attributes:
        spellings: How the corpus writes each role.
        uses: The slots that a role makes.
        modifying: Those that are the head of their owner.
        meetings: For each other role, the supertags that have both as arguments.
        first: The meetings in which its argument comes first in the sentence.
    """

    spellings: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    uses: Counter[str] = field(default_factory=Counter)
    modifying: Counter[str] = field(default_factory=Counter)
    meetings: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    first: Counter[str] = field(default_factory=Counter)

    def watch(self, plan: Plan) -> None:
        """Count the slots of one tree."""
        blobs, shape = plan
        for token, claims in blobs.claims.items():
            arguments = {}
            for claim in claims:
                spelling, filler = role_of(claim.edge.label), blobs.graph.nodes[claim.far].token
                if claim.edge.label == PART or ARTIFICIAL_EDGE.fullmatch(spelling):
                    continue
                role = spelling.lower()
                self.spellings[role].add(spelling)
                self.uses[role] += 1
                self.modifying[role] += token in shape.modifiers and shape.heads[token] == filler
                arguments[role] = filler
            for one, other in permutations(arguments, 2):
                self.meetings[one][other] += 1
                self.first[one] += arguments[one] < arguments[other]

    def precedence(self, role: str) -> float:
        """The share of its meetings in which a role comes first, drawn towards a half."""
        return (self.first[role] + 0.5) / (self.meetings[role].total() + 1)

    def names(self) -> dict[str, str]:
        """Name the source of each role that makes slots, the most frequent first."""
        names: dict[str, str] = {}
        for role, uses in self.uses.most_common():
            if self.modifying[role] >= MODIFIER_SHARE * uses:
                names[role] = "mod"
                continue
            clashes = Counter[str | None]()
            for other, meetings in self.meetings[role].items():
                clashes[names.get(other)] += meetings
            subject = ["s"] if self.precedence(role) > SUBJECT_SHARE else []
            choices = chain(subject, ["o"], (f"o{number}" for number in count(2)))
            names[role] = next(name for name in choices if clashes[name] <= MAX_CLASH * uses)
        return names

    def subjects(self) -> dict[str, float]:
        """Weigh each argument's role by how often it comes first."""
        return {
            spelling: round(1 + self.precedence(role), 2)
            for role, name in self.names().items()
            if name != "mod"
            for spelling in sorted(self.spellings[role])
        }


def rows(
    roles: Iterable[str], owners: Mapping[str, str], names: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    """Make a row for each role. Patterns ignore case, so the mappings are keyed in lower case."""
    spellings: dict[str, str] = {}
    for role in roles:
        spellings.setdefault(role.lower(), role)
    for role, spelling in spellings.items():
        owner = owners.get(role, "origin")
        source = names.get(role, "o" if owner == "origin" else "mod")
        yield {"label": escape(spelling), "owner": owner, "source": source}
