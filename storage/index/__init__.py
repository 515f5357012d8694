"""The index inside each file of `negations` and `documents`, by which a query finds rows without reading their text."""
