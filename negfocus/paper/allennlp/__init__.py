"""AllenNLP's role labeller and ELMo, run in a Python 3.10 environment of their own."""
