"""The jobs that amtool does. Each command calls one, and so does its Python function, if any.

A job is one function. Its keywords are its command's flags, and it refuses what is wrong with them
by an `AmtoolError`. It prints nothing, and reports to its `progress` callback. Each job imports
torch, spaCy or Lightning only once its arguments have passed, so that a mistake shows at once.
"""
