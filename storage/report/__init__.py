"""A dataset as one page that works offline."""
