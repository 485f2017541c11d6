"""From aligned graphs to AM trees, for any graphbank.

`trees.decompose` runs the steps. `blobs` gives each token its piece of the graph, by the table in
`rules`. `shape` arranges the pieces in a tree, and `repair` changes or drops edges where there is
no such tree. `source_names` names the sources, and `templates` delexicalises the labels.
"""
