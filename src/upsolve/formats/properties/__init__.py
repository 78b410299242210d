"""Properties of a whole list or graph. Each can check its values, and mend them.

Mending changes as little as it easily can. So it both repairs what a cut has broken, and turns
random values into legal ones. It may fail, and whoever mends checks afterwards.
"""

from upsolve.formats.properties.graphs import OF_GRAPHS
from upsolve.formats.properties.lists import OF_LISTS
from upsolve.formats.properties.shapes import OF_SHAPES

PROPERTIES = OF_GRAPHS | OF_LISTS | OF_SHAPES  # Several on one list mend it in this order.


def is_on_graph(op: str) -> bool:
    """Whether the property's first argument is the number of vertices."""
    return op in PROPERTIES and PROPERTIES[op].signature.startswith("v")
