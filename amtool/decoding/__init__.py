"""From scores to a well-typed AM dependency tree: first its heads, then its types and labels."""

from amtool.decoding.fixed_tree import Typing, best_typing
from amtool.decoding.heads import best_forest, best_heads
from amtool.decoding.reattachment import moves
from amtool.decoding.table import TypeTable

__all__ = ["TypeTable", "Typing", "best_forest", "best_heads", "best_typing", "moves"]
