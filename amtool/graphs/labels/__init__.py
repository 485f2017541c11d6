"""Coarser edge labels: fewer components of a TUT relation, or the classes of a label map."""

from amtool.graphs.labels.maps import READY_MAPS, LabelMap, read_label_map
from amtool.graphs.labels.relabelling import Relabelling

__all__ = ["READY_MAPS", "LabelMap", "Relabelling", "read_label_map"]
