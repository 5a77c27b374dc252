"""The handlers of `isa/instructions/library.py`: sorting, and the routines of the toolkit's library."""

from . import fills, filters, layouts, mappings, norms, quantisation, softmaxes, sorting, sums, welford

FAMILIES = (fills, filters, layouts, mappings, norms, quantisation, softmaxes, sorting, sums, welford)
