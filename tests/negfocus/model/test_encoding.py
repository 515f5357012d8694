"""The vectorised path against the plain one that training uses."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from negfocus.api import Model
from negfocus.model.config import FORMAT_1
from negfocus.model.encoding import Encoded
from negfocus.model.files import SHIPPED
from negfocus.model.inputs import batch_candidates, pad
from negfocus.model.labels import focus_candidates, roles_to_tags
from negfocus.model.predictor import _candidates
from negfocus.model.windows import windows
from negfocus.text.cues import VERBAL, find_cues
from negfocus.text.passages import passage_of
from negfocus.text.words import split_words

words = st.sampled_from(["It", "won’t", "no longer", "zq9xv7k", ",", "📉", "re\u00adopen", "U.S.", "a " * 170])
sentences = st.lists(st.lists(words, max_size=6).map(" ".join), max_size=5)


@given(sentences)
def test_flat_arrays_give_back_every_window(model, texts):
    system, passages = model.annotator.system, list(map(passage_of, [*texts, "Not yet.", "Not yet."]))
    encoded = Encoded(passages, VERBAL, system.tokenizer, system.config)
    plain = [
        (passage, tuple(every[i] for i in window.words), window.cues)
        for passage in dict.fromkeys(passages)
        for every in [split_words(passage.sentence)]
        for window in windows(every, find_cues(every), system.tokenizer, system.config.window)
    ]
    rows = np.arange(len(plain))
    assert [encoded.text(row) for row in rows] == [window[:2] for window in plain]
    expected = system.tokenizer.batch([own for _, own, _ in plain])
    assert [array.tolist() for array in encoded.batch(rows)[0]] == [array.tolist() for array in expected]
    assert [(row, range(*cue[:2])) for row, cue in zip(*encoded.cues(rows), strict=True)] == [
        (row, cue.words) for row, (_, _, cues) in enumerate(plain) for cue in cues
    ]


ROLES = FORMAT_1.roles

stretches = st.lists(st.tuples(st.sampled_from([None, *ROLES]), st.integers(1, 3)), min_size=1, max_size=5)


@given(st.lists(stretches, min_size=1, max_size=3))
def test_candidates_from_tags_are_those_from_roles(frames):
    tags, expected = [], []
    for frame in frames:
        edges = np.cumsum([0] + [size for _, size in frame])
        roles = [(label, range(edges[i], edges[i + 1])) for i, (label, _) in enumerate(frame) if label]
        tags.append(roles_to_tags(roles, edges[-1], ROLES))
        expected.append(focus_candidates(0, roles))
    found = _candidates(np.zeros(len(frames), dtype=np.int64), pad(tags), ROLES)
    assert [array.tolist() for array in found] == [array.tolist() for array in batch_candidates(expected, ROLES)]


def test_another_labellers_roles_are_kept_but_for_the_cue():
    def labeller(frames):
        return [[("ARG0", range(2)), ("ARGM-ADV", range(2, 5)), ("ARG2", range(6, 8))] for _ in frames]

    [[negation]] = Model(SHIPPED, "cpu", 1, labeller).annotate(["The ferry really did not sail until May."])
    assert [(role.label, role.text) for role in negation.roles] == [
        ("ARG0", "The ferry"),
        ("ARGM-ADV", "really did"),
        ("ARG2", "until May"),
    ]
