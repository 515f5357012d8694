"""One module for each kind of alternative. Each rule takes a `Clause` and gives a `Reading`, or None to pass."""
