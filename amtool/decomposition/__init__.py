"""From aligned graphs to AM trees, for any graphbank.

`blobs` gives each token its piece of the graph, `shape` arranges the pieces in a tree, `repair`
steps in where there is no such tree, `naming` names the sources, and `templates` delexicalises.
"""
