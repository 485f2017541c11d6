"""English text: how it is normalised and split, and what its words and values are."""
