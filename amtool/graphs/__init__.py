"""Tokens, graphs and sentences, and the conventions of their kinds: what every stage passes on."""
