import pytest
from lemminflect import getAllLemmas

from negfocus.text.repair.lexicon import is_word


@pytest.mark.parametrize("word", "reopened geese their whose could aah zygotes govern ment burundi ening".split())
def test_the_tables_agree_with_lemminflects_own_look_up(word):
    assert is_word(word) == bool(getAllLemmas(word))
