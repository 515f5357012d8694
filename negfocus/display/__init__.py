"""Negations as people see them: in a terminal, a notebook or a page."""
