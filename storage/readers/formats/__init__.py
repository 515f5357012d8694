"""One module for each format. Each has a `read(entry)`, and is imported when a file first needs it."""
