"""The `annotate-corpus` flow, which is `negfocus_flows.annotate.flow.annotate_corpus`."""
