"""A trained model: what it holds, its folder and that folder's versions, and parsing with it.

Importing this package loads none of them, and so no torch.
"""
