"""A trained model: what it holds, its folder and that folder's versions, and parsing with it.

Start at `parser.Parser`. Importing this package loads none of its modules, and so no torch.
"""
