"""Do graphs say what their sentences say? docs/reference/meaning.md gives the method.

Nothing here comes from the parser's own tables or rules, so that a fault in them shows.
"""
