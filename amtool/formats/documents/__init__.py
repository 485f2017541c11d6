"""Text as people have it: prose, Markdown, tables and JSON Lines.

A *document* is a file of running text, or the text of one record. Its sentences keep a `Source`,
which leads back to it. A reader takes a file's lines, and yields sentences and faults as they come.
"""

from amtool.formats import edge_table
from amtool.formats.documents import markdown, prose, tables
from amtool.formats.format import Format

PROSE = Format("prose", (), holds_graphs=False, read_text=prose.read)
MARKDOWN = Format("markdown", (".md", ".markdown"), holds_graphs=False, read_text=markdown.read)
CSV = Format("csv", (".csv",), holds_graphs=False, read_text=tables.read_csv)
# A table that is read holds texts, and one that is written holds the edges of their graphs.
TSV = Format(
    "tsv",
    (".tsv",),
    holds_graphs=True,
    holds_confidence=True,
    needs="graph",
    read_text=tables.read_tsv,
    encode=edge_table.encode,
    header=edge_table.header,
)
