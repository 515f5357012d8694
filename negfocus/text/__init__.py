"""From a document to its sentences, words and possible cues."""
