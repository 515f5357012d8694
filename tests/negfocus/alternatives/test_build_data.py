from importlib.resources import files
from pathlib import Path

import pytest

from negfocus.alternatives import build_data
from negfocus.alternatives.lexicon import antonyms, read_rows

WORDNET = Path("/usr/share/wordnet")


@pytest.mark.parametrize("name", ["antonyms.tsv", "people.txt"])
def test_lists_from_wordnet_carry_its_notice(name):
    assert "Copyright 2006 by Princeton University" in (files("negfocus.alternatives") / "data" / name).read_text()


def test_only_opposites_that_a_denial_implies_are_listed():
    assert [antonyms().get(word) for word in ("safe", "true", "illegal")] == ["unsafe", "false", "legal"]
    assert not {"hot", "easy", "famous", "unhappy", "locked"} & antonyms().keys()


@pytest.mark.skipif(not WORDNET.is_dir(), reason="Debian's wordnet-base is not installed")
def test_the_shipped_lists_are_what_the_script_makes(tmp_path):
    build_data.main(WORDNET, tmp_path)
    for name in ("antonyms.tsv", "people.txt"):
        made = [line.split("\t") for line in (tmp_path / name).read_text().splitlines() if not line.startswith("#")]
        assert made == read_rows(name)
