"""How a corpus decomposed: the counts, and the reason for each graph that is not exact."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from amtool.algebra import Constant
from amtool.graphs.graph import Sentence

Status = Literal["exact", "approximate", "failed"]


class Outcome(NamedTuple):
    """A sentence after decomposition. If it failed, its tree is only ⊥."""

    sentence: Sentence
    status: Status
    reason: str | None = None


@dataclass
class Report:
    """Running totals over the outcomes of a corpus.

    Attributes:
        counts: The number of graphs of each status.
        supertags: The distinct supertags in the trees.
        problems: The id, line, status and reason of each graph that is not exact.
    """

    counts: Counter[str] = field(default_factory=Counter)
    supertags: set[Constant] = field(default_factory=set)
    problems: list[dict[str, Any]] = field(default_factory=list)

    def add(self, outcome: Outcome) -> Sentence:
        """Count an outcome, and return its sentence."""
        sentence, status, reason = outcome
        self.counts[status] += 1
        self.supertags.update(entry.supertag for entry in sentence.tree or () if entry.supertag)
        if status != "exact":
            line = sentence.location and sentence.location.line
            problem = {"id": sentence.id, "line": line, "status": status, "reason": reason}
            self.problems.append(problem)
        return sentence

    def to_dict(self) -> dict[str, Any]:
        """Return the totals and the problems as plain data for JSON."""
        return {
            "graphs": self.counts.total(),
            **{status: self.counts[status] for status in get_args(Status)},
            "supertags": len(self.supertags),
            "problems": self.problems,
        }

    def __str__(self) -> str:
        statuses = ", ".join(f"{self.counts[status]:,} {status}" for status in get_args(Status))
        return f"{self.counts.total():,} graphs: {statuses}; {len(self.supertags):,} supertags"
