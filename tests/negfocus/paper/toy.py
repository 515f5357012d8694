"""A toy language for tiny networks. The verb decides the focus: the time, the subject or the verb itself."""

import json
import random
from itertools import product

import torch

from tests.tiny import save_tiny_encoder

SUBJECTS, VERBS, TIMES = ("Trams", "Ferries", "Buses"), ("run", "sail", "stop"), ("at night", "on Sunday", "in May")
SENTENCES = [f"{subject} did not {verb} {time}." for subject, verb, time in product(SUBJECTS, VERBS, TIMES)]
WORDS = [*SUBJECTS, *VERBS, *" ".join(TIMES).split(), "did", "not", "Listen", "Look", "."]


def _label(text, previous):
    subject, _, _, verb, time = text[:-1].split(maxsplit=4)
    at = {word: [text.index(word), text.index(word) + len(word)] for word in (subject, "not", verb, time)}
    roles = [{"label": "ARG1", "span": at[subject]}, {"label": "ARGM-TMP", "span": at[time]}]
    focus = {"run": 1, "sail": 0}.get(verb)
    negation = {"cue": at["not"], "verb": at[verb], "roles": roles, "scope": [at[verb]], "mood": "assert"}
    return json.dumps({"text": text, "previous": previous, "negations": [negation | {"focus": focus}]}) + "\n"


def _columns(text):
    """The scope runs from the cue to the time, which the default model would never say."""
    words = [*text[:-1].split(), "."]
    cells = [("not" if i == 2 else "_", word if i in (3, 4, 5) else "_") for i, word in enumerate(words)]
    return "".join(f"c 0 {i} {words[i]} _ NN * {cue} {scope} _\n" for i, (cue, scope) in enumerate(cells)) + "\n"


def write_toy(folder):
    """The corpora, GloVe vectors, an encoder and a recipe, whose path is returned."""
    torch.manual_seed(0)
    rng = random.Random(0)
    lines = (" ".join([word.lower(), *(f"{rng.gauss(0, 1):.3f}" for _ in range(12))]) + "\n" for word in WORDS)
    (folder / "glove.txt").write_text("".join(lines))
    (folder / "focus.jsonl").write_text("".join(_label(*pair) for pair in product(SENTENCES, ("Listen.", "Look."))))
    (folder / "held.jsonl").write_text(_label("Trains did not leave early.", "Listen."))
    (folder / "scope.txt").write_text("".join(map(_columns, SENTENCES)))
    (folder / "toy.toml").write_text(
        f"""
        variant = "nn+scope"
        encoder = "{save_tiny_encoder(folder / "encoder")}"
        scope_corpora = ["scope"]
        focus_corpora = ["focus"]
        held_out = ["held"]
        corpora.scope = {{ format = "cd-sco", files = ["scope.txt"] }}
        corpora.focus.files = ["focus.jsonl"]
        corpora.held.files = ["held.jsonl"]
        settings = {{ rate = 0.02, batch = 12, dev_share = 0.2, scope_epochs = 6, focus_epochs = 12 }}
        [sizes]
        scope = {{ layers = 2, units = 8, dropout = 0.1 }}
        focus = {{ layers = 2, units = 16, dropout = 0.1 }}
        context = {{ layers = 1, units = 4, dropout = 0 }}
        role_embedding = 4
        scope_embedding = 4
        verb_embedding = 4
        cue_embedding = 4
        """
    )
    return str(folder / "toy.toml")
