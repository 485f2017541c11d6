"""The ways in which people type: in capitals or none, with no apostrophe, article or copula."""

from collections.abc import Callable
from random import Random

from amtool.algebra import MOD
from amtool.training.augmentation.variant import Variant

_ARTICLES = frozenset({"the", "a", "an"})
_COPULAS = frozenset({"is", "are", "am", "'s", "'m", "'re"})
_CLITICS = frozenset({"'s", "'m", "'re", "'ve", "'ll", "'d"})


def restyle(variant: Variant, random: Random) -> None:
    """Apply each style with its probability, and then at most one way of capitalising."""
    for style, probability in _STYLES.items():
        if random.random() < probability:
            style(variant)
    [case] = random.choices(list(_CASES), list(_CASES.values()))
    if case:
        for at, token in enumerate(variant.tokens):
            variant.respell(at, case(token.form))


def without_articles(variant: Variant) -> None:
    """Delete the articles that are ignored or are childless modifiers, but not before a number."""
    words = variant.words()
    for at in reversed(range(len(words) - 1)):
        modifies = variant.tree[at].label.startswith(MOD) and not variant.children(at)
        is_article = words[at].lower in _ARTICLES and words[at + 1].kind != "number"
        if is_article and (modifies or variant.is_ignored(at)) and words[at + 1].lower.isalpha():
            _delete_word(variant, at)


def without_copula(variant: Variant) -> None:
    """Delete the copulas that the tree ignores, except in a question.

    *The pump isn't working* becomes *The pump not working*.
    """
    words = [word.lower for word in variant.words()]
    if "?" in words:
        return
    for at in reversed(range(len(words) - 1)):
        if words[at] in _COPULAS and variant.is_ignored(at) and not variant.children(at):
            if words[at + 1] == "n't":
                variant.respell(at + 1, "not")
            _delete_word(variant, at)


def telegraphic(variant: Variant) -> None:
    """Write as in notes and headlines: *The fox is shy.* becomes *Fox shy*."""
    without_articles(variant)
    without_copula(variant)
    without_final_stop(variant)


def without_apostrophes(variant: Variant) -> None:
    """Drop a clitic's apostrophe if the tokeniser still finds two words: *Im*, but not *its*."""
    for at, word in enumerate(variant.words()):
        if at and word.lower in _CLITICS:
            bare = word.token.form[1:]
            if len(variant.bank.tokenize(variant.tokens[at - 1].form + bare)) == 2:
                variant.respell(at, bare)


def without_final_stop(variant: Variant) -> None:
    """Delete a last full stop or exclamation mark, if the tree ignores it."""
    last = len(variant.tokens) - 1
    is_stop = last > 0 and variant.tokens[last].form in (".", "!")
    if is_stop and variant.is_ignored(last) and not variant.children(last):
        variant.delete(last)


def _delete_word(variant: Variant, at: int) -> None:
    """Delete a word. If it opens the sentence, the next word takes over its capital."""
    had_capital = at == 0 and variant.tokens[0].form[0].isupper()
    variant.delete(at)
    if had_capital:
        variant.respell(0, _capitalised(variant.tokens[0].form))


def _capitalised(form: str) -> str:
    return form[0].upper() + form[1:]


_STYLES: dict[Callable[[Variant], None], float] = {
    telegraphic: 0.15,
    without_articles: 0.04,
    without_copula: 0.04,
    without_apostrophes: 0.4,
    without_final_stop: 0.3,
}
_CASES: dict[Callable[[str], str] | None, float] = {
    None: 0.57,
    str.lower: 0.25,
    str.upper: 0.15,
    _capitalised: 0.03,
}
