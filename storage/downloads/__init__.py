"""The public training corpora: fetching them from their origins, and joining them."""
