"""English text: how it is normalised and split, and what its words and values are.

All graphbanks share this package. `normalization` unifies spellings. `splitting` cuts what stands
between two spaces, `tokenizer` applies a bank's own patterns to those cuts, `chunked` does the same
from a cache, and `sentences` splits a paragraph. `values` and `numbers` read numbers, dates and
addresses, `inflection` finds lemmas, and `words` classifies each token for the rules that decide
its lexical labels. `tables` loads the word lists, and `caching` bounds what is remembered.
"""
