"""The scope detector and the focus network of Hossain, Hamilton, Palmer and Blanco (2020)."""

DESIGN = "paper.json"  # only in a model with these networks, whose files' names all start with "paper"
