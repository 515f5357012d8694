import pytest

from negfocus.text.passages import EARLIER, LATER, NEXT, OWN, PREVIOUS, Article, passage_of


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''"])
def test_a_long_quotation_brings_the_sentences_that_open_and_close_it(marks):
    quotation = "{}We met. We talked. We argued. We didn't agree. We left. We slept. We woke.{}".format(*marks)
    passage = Article(f"Rain fell. The mayor said: {quotation} Prices rose.").passage(4)
    assert passage.sentences[EARLIER].startswith("The mayor said") and passage.sentences[LATER].startswith("We woke")
    assert passage.sentences[PREVIOUS : NEXT + 1] == ("We argued.", "We didn't agree.", "We left.")
    assert list(map(bool, passage.quoted)) == [False, True, True, True, True]


def test_a_quotation_that_is_taken_up_again_brings_its_attribution():
    passage = Article('"Costs rose," the mayor said. "We met. We talked. We argued. We did not agree."').passage(4)
    assert passage.sentences[EARLIER] == '"Costs rose," the mayor said.'


def test_a_quotation_runs_into_a_new_paragraph_only_if_that_opens_it_again():
    opening = 'The mayor said: "We met. We talked.\n\n'
    assert Article(opening + '"We argued. We left."').passage(3).sentences[EARLIER].startswith("The mayor")
    assert Article(opening + "Prices rose. Shops closed.").passage(3).quoted[OWN] == ""


def test_the_writers_own_sentence_has_only_its_neighbours():
    passage = Article("The workers' union met. It's late. Nobody came.\n\nRain fell. Wind blew.").passage(2)
    assert passage.sentences == ("", "It's late.", "Nobody came.", "Rain fell.", "")
    assert passage.new_paragraph == (False, False, False, True, False) and not any(passage.quoted)


def test_a_sentence_without_its_article_knows_that_it_is_quoted():
    assert passage_of("We didn't agree.", '"We met.').quoted[OWN] == '"'


@pytest.mark.parametrize("label", ["{}:", "(({}))"])
def test_an_interviews_turns_keep_their_label_over_paragraphs(label):
    host, guest = label.format("Host"), label.format("Port Director")
    text = "\n\n".join(
        ["We met.", f"{host} Why?", f"{guest} Costs rose. Rents too.", "We left.", f"{host} Thanks.", "End."]
    )
    assert Article(text).turns == [None, "Host", *["Port Director"] * 3, "Host", None]


@pytest.mark.parametrize(
    "text",
    [
        "Update: Rain fell.\n\nNote: Wind blew.\n\nSource: The port.",
        "Q: Why?\n\nA: Costs rose.\n\nQ: And rents?\n\nA: Those too.",
    ],
)
def test_headings_and_bare_letters_name_nobody(text):
    assert not any(Article(text).turns)
