"""Bring a task's stored classes up to the current format version."""

from collections.abc import Iterable, Mapping
from typing import Any

from amtool.decomposition.templates import expand
from amtool.graphbanks.labelling import NO_NODE, Labelling
from amtool.graphs.graph import Token
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.usage import Usage
from amtool.text.normalization import normal_form
from amtool.text.tokenizer import tag
from amtool.text.words import words_of


def outputs_from_version_1(
    data: Mapping[str, Any], labelling: Labelling, words: Iterable[str]
) -> dict[str, Any]:
    """Convert a task's stored classes from format version 1 to version 2.

    Version 2 adds bundles of properties, of which an old model has none, and the `Usage` of words.
    Version 1 records a word's templates, but not its supertags. So the bank says in which
    categories the word will have had each label, and the closed classes stay open to all known
    words.

    Args:
        data: The content of the task's outputs.json.
        labelling: That of the task's graphbank.
        words: The words in the model's input vocabulary.

    Returns:
        What `OutputVocabulary.from_dict` reads.
    """
    bare = {**data, "bundles": [], "usage": {}}
    outputs = OutputVocabulary.from_dict(bare)
    constants = [constant for constant, at_root in outputs.supertags if constant and not at_root]
    lexical = sorted({labelling.category(c) for c in constants if c.lexical is not None})
    closed = sorted({labelling.category(c) for c in constants if c.lexical is None})
    labels: dict[str, dict[str, list[str]]] = {}
    for token in tag([Token(form) for form in outputs.seen], None):
        [word] = words_of([token])
        by_category = labels.setdefault(word.lower, {})
        seen = (expand(outputs.templates[template], token) for template in outputs.seen[token.form])
        for label in dict.fromkeys(filter(None, seen)):
            for category in labelling.likely_categories(label, word, lexical):
                by_category.setdefault(category, []).append(label)
    known = sorted({*map(normal_form, words)})
    return bare | {"usage": Usage(labels, [], [NO_NODE, *closed], known).to_dict()}
