"""English text: how it is normalised and split, and what its words and values are.

All graphbanks share this package. `normalization` unifies spellings, and `tokenizer` splits the
text. `values` and `numbers` read numbers, dates and addresses, `inflection` finds lemmas, and
`words` classifies each token for the rules that decide its lexical labels. `tables` loads the word
lists.
"""
