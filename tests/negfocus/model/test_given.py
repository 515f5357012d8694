from negfocus.corpora.cdsco import read_cdsco
from negfocus.model.instance import Instance
from negfocus.training.targets import to_target
from tests.columns import cd_sco

WORDS = tuple("Mr. Gray wo n't open the shop until June .".split())
ROLES = (("ARG0", range(2)), ("ARGM-MOD", range(2, 3)), ("ARG1", range(5, 7)), ("ARGM-TMP", range(7, 10)))
SHOP = Instance(WORDS, (3,), 4, ROLES)


def test_a_scope_is_in_the_corpus_tokens(model):
    words = tuple("Mr. Gray did not answer , and we left .".split())
    assert model.annotator.system.scopes([Instance(words, (3,))])[0] - {5} == {0, 1, 2, 4}


def test_the_focus_is_a_given_role_with_its_punctuation(model):
    assert model.annotator.system.foci([SHOP]) == [{7, 8, 9}]


def test_the_verb_is_the_focus_where_no_role_can_be(model):
    roles = (("ARGM-MOD", range(2, 3)), ("ARGM-REC", range(5, 7)), ("ARG1", range(9, 10)))
    assert model.annotator.system.foci([Instance(WORDS, (3,), 4, roles)]) == [{4}]


def test_the_end_of_a_sentence_beyond_the_encoders_window_is_reached(model):
    shift = 900
    roles = tuple((label, range(words.start + shift, words.stop + shift)) for label, words in ROLES)
    long = Instance(("rain", "fell", ";") * 300 + WORDS, (3 + shift,), 4 + shift, roles)
    assert model.annotator.system.foci([long, SHOP]) == [{907, 908, 909}, {7, 8, 9}]
    assert {904, 905, 906} <= model.annotator.system.scopes([long])[0]


def test_an_instance_without_a_readable_cue_or_verb_gets_nothing(model):
    instances = [Instance(("🙂", "ran"), (0,)), Instance((), ())]
    assert (
        model.annotator.system.scopes(instances) == model.annotator.system.foci(instances) == [frozenset(), frozenset()]
    )


def test_training_marks_every_word_of_a_cue(model, tmp_path):
    path = cd_sco(tmp_path / "gold", ("Mr. Gray neither ate nor slept", ("neither nor", "Mr. Gray ate slept", "")))
    [frame] = to_target(*read_cdsco(path), model.annotator.system.config, model.annotator.system.tokenizer).frames
    assert (frame.verb, frame.cue, frame.scope_tags) == (3, [3, 5], [1, 1, 1, 0, 1, 0, 1])
