"""One module for each format. Each has a `read(file)`, and is imported when a file first needs it."""
