from dataclasses import replace

import pytest

from tests.handmade import BANK, BRIDGE, GROCER, article, negation, write_dataset

STAGES = {"stages": "alternatives=1 cues=all reader=1 text=1"}


@pytest.fixture
def corpus(tmp_path):
    """Five sentences: by confidence, those of *call* and *write*, *pay*, *was*, *sells* and *reopen*."""
    call = negation("🚋 ⟦ARG0 Lee⟧ did ⟦NEG not⟧ ⟦V call⟧ or write,\nwhether or not asked.", "V", confidence=0.3)
    write = negation("🚋 ⟦ARG0 Lee⟧ did ⟦NEG not⟧ call or ⟦V write⟧,\nwhether or not asked.", "V")
    fire = negation("⟦ARG1 The fire⟧ ⟦V was⟧ ⟦NEG not⟧ ⟦ARG2 arson⟧.", "ARG2", confidence=0.7, kind="contrast")
    fire = replace(
        fire,
        sentence_start=60,
        before="Ann Kim spoke.",
        after="It was a faulty heater.",
        speaker="Ann Kim",
        instead="a faulty heater",
        affirmative="The fire was a faulty heater.",
    )
    articles = [
        article(call, write, fire, date="2026-03-03", title="Fire"),
        article(replace(BANK, speaker="A spokesman from further up"), date="2026-03-02"),
        article(GROCER, date="2026-03-01"),
        article(BRIDGE),
    ]
    return write_dataset(tmp_path / "out", [(fields | STAGES, found) for fields, found in articles])
