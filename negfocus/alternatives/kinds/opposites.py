"""Opposite verbs. What is implied depends on what follows the verb, so each has a frame.

A frame is `-` for nothing, `noun`, `noun to`, `to`, `ing`, `wh`, `clause`, or the preposition or particle that opens
the complement. In a template, the first word is the new verb, `{}` is the complement, `{object}` is the complement
without its preposition, and `{from}` turns *them to vote* into *them from voting*.
"""

_TABLE = {
    "accept": {"noun": "reject {}", "clause": "dispute {}"},
    "affect": {"noun": "leave {} unaffected"},
    "agree": {"-, with, on, about, clause": "disagree {}"},
    "allow, permit": {"noun to": "prevent {from}", "noun": "rule out {}"},
    "answer": {"noun": "leave {} unanswered"},
    "apply": {"to noun": "be inapplicable {}"},
    "approve": {"of": "disapprove {}"},
    "attend": {"noun": "be absent from {}"},
    "believe": {"clause, noun": "doubt {}", "in": "lack belief {}"},
    "care": {"-": "be indifferent", "about": "be unconcerned {}", "wh": "be indifferent as to {}"},
    "change": {"-": "stay the same", "noun": "leave {} unchanged"},
    "come, go": {"back": "stay away"},
    "comment": {"-, on, about": "stay silent {}"},
    "comply, conform": {"with, to noun": "be at odds with {object}"},
    "contain, possess, have": {"noun": "lack {}"},
    "depend": {"on": "be independent of {object}"},
    "exist": {"-": "be nonexistent"},
    "expect": {"noun to": "consider {unlikely}", "clause": "doubt {}"},
    "forget": {"noun, clause, wh, to": "remember {}"},
    "give": {"up": "persist"},
    "identify": {"noun": "leave {} unidentified"},
    "include, mention": {"noun": "leave out {}"},
    "know": {"-, wh": "be unsure {}", "clause": "be unaware {}", "about, of": "be unaware of {object}"},
    "like": {"noun, ing": "dislike {}"},
    "listen": {"to noun": "ignore {object}"},
    "match": {"noun": "differ from {}"},
    "matter": {"-, wh, clause, to noun": "be unimportant {}"},
    "name": {"noun": "leave {} unnamed"},
    "need, require": {"noun": "be able to do without {}"},
    "notice": {"noun": "miss {}", "clause": "be unaware {}"},
    "obey": {"-, noun": "disobey {}"},
    "participate": {"in": "stay out of {object}"},
    "realise, realize": {"clause, wh": "be unaware {}", "noun": "be unaware of {}"},
    "recall, remember": {"-, noun, wh, ing": "be unable to remember {}"},
    "reply, respond": {"-": "stay silent", "to noun": "leave {object} unanswered"},
    "return": {"-": "stay away", "to noun": "stay away from {object}"},
    "rule": {"out": "leave open the possibility of {object}"},
    "say, specify, indicate": {"wh": "leave it unclear {}"},
    "stop": {"ing": "keep {}"},
    "succeed": {"-": "fail", "in": "be unsuccessful {}"},
    "think": {"clause": "doubt {}"},
    "tolerate": {"noun": "be intolerant of {}"},
    "trust": {"noun": "distrust {}"},
    "understand": {"noun, wh": "fail to understand {}"},
    "want, wish": {"to": "be unwilling {}", "noun to": "be unwilling for {}"},
}
OPPOSITES = {
    (verb, frame): template
    for verbs, templates in _TABLE.items()
    for verb in verbs.split(", ")
    for frames, template in templates.items()
    for frame in frames.split(", ")
}
