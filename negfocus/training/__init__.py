"""Making a model from labelled sentences."""
