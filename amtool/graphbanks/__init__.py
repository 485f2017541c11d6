"""All that is particular to a graphbank: its declaration, its rule table, its tokens, its rewrites.

A bank is a folder with a file `NAME.bank.toml` and a subclass of `Graphbank`. `pipeline` takes
sentences through any of them.
"""

from functools import cache
from importlib import import_module

from amtool.errors import AmtoolError
from amtool.graphbanks.bank import Graphbank
from amtool.graphs.declarations import BANKS, GENERIC, bank_name

__all__ = ["Graphbank", "get_graphbank"]


def get_graphbank(name: str, *, has_rules: bool = False) -> Graphbank:
    """Look up the graphbank of a corpus or task, with its own rule table and nothing learned.

    Args:
        name: A bank's name, or one that starts with it and a hyphen, such as `amr-bio`.
        has_rules: Whether the caller brings a rule table. An unknown name then stands for the
            generic bilexical graphbank.

    Raises:
        AmtoolError: If the name is unknown and there are no rules.
    """
    if bank_name(name) in BANKS:
        return _load(bank_name(name))
    if has_rules:
        return _load(GENERIC)
    remedy = f"use one of {', '.join(BANKS)}, or bring a new one with --rules"
    raise AmtoolError(f"there is no graphbank called {name!r}", remedy=remedy)


@cache
def _load(name: str) -> Graphbank:
    declaration = BANKS[name]
    package = import_module(f"{__name__}.{declaration.folder}")
    code: type[Graphbank] = getattr(package, declaration.code)
    return code.of(declaration)
