import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The union] did not [V accept] [A1* the offer].", "The union rejected the offer."),
        ("[A0 She] does not [V believe] [A1* that prices will fall/VB].", "She doubts that prices will fall."),
        ("[A0 The town] doesn't [V have] [A1* a doctor].", "The town lacks a doctor."),
        ("[ADV* Why it fell/VBD], [A0 we] don't [V know].", "We are unsure why it fell."),
        ("[A0 I] don't [V care] [A1* if it rains/VBZ].", "I am indifferent as to whether it rains."),
        ("[A0 I] don't [V know] [A1* why].", "I am unsure why."),
        ("[A0 The twins] didn't [V want] [A1* to leave/VB].", "The twins were unwilling to leave."),
        (
            "[A0 The head of the unions] didn't [V want] [A1* to leave/VB].",
            "The head of the unions was unwilling to leave.",
        ),
        ("[A0 Guards] did not [V allow] [A1* them to swim/VB].", "Guards prevented them from swimming."),
        ("[A0 The bank] did not [V respond] [A1* to our calls].", "The bank left our calls unanswered."),
        ("[A0 The list] does not [V include] [A1* them].", "The list leaves them out."),
        ("[A0 We] will never [V forget] [A1* this day].", "We will always remember this day."),
        ("[A0 The team] did not [V win] [A1* the final].", "The team failed to win the final."),
        ("[A0 The bank] would not [V* comment], a clerk said.", "The bank declined to comment."),
    ],
)
def test_a_verb_gives_its_opposite_in_the_same_tense(sentence, expected):
    assert alternative(sentence) == ("antonym", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 She] does not [V have] [A1* a problem].",
        "[A0 The union] has not [V accepted] [A1* the offer].",
        "[A0 She] did not [V apply] [A2* to the college].",
        "[A0 The rain] did not [V stop] [A1* dancing/VBG in the park].",
        "[A0 The patient] did not [V respond] [A1* to treatment].",
        "[A0 I] don't [V know] [A1* Maria].",
        "[A0 The court] did not [V find] [A1 him] [A2* guilty/JJ].",
    ],
)
def test_a_verb_in_another_frame_has_no_opposite(sentence):
    assert alternative(sentence)[0] != "antonym"
