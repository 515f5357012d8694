"""Opposites that are chosen here, not taken from WordNet.

What a denied verb implies depends on what follows it, its frame: `-` for nothing, `noun`, `noun to`, `to`, `to noun`,
`ing`, `wh`, `clause`, or the preposition or particle that opens the complement. In a template, the first word is the
new verb, `{}` is the complement, `{object}` is the complement without its preposition, and `{from}` and `{unlikely}`
turn *them to vote* into *them from voting* and *them unlikely to vote*.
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
    "come, go": {"back": "stay away", "to noun": "stay away from {object}"},
    "comment": {"-, on, about": "stay silent {}"},
    "comply, conform": {"with, to noun": "be at odds with {object}"},
    "condone": {"noun, ing": "disapprove of {}"},
    "contain, possess, have": {"noun, noun to": "lack {}"},
    "cover, include, mention": {"noun": "leave out {}"},
    "decide": {"wh": "remain undecided {}"},
    "depend": {"on": "be independent of {object}"},
    "endorse, support": {"noun": "withhold support from {}"},
    "exclude, preclude": {"noun": "leave room for {}"},
    "exist": {"-": "be nonexistent"},
    "expect": {"noun to": "consider {unlikely}", "clause": "doubt {}"},
    "forget": {"noun, clause, wh, to": "remember {}"},
    "give": {"up": "persist"},
    "identify": {"noun": "leave {} unidentified"},
    "join": {"noun": "stay out of {}"},
    "know": {
        "noun": "be unaware of {}",
        "-, wh": "be unsure {}",
        "clause": "be unaware {}",
        "about, of": "be unaware of {object}",
    },
    "like": {"noun, ing": "dislike {}"},
    "listen": {"to noun": "ignore {object}"},
    "lose": {"noun": "keep {}"},
    "match": {"noun": "differ from {}"},
    "matter": {"-, wh, clause, to noun": "be unimportant {}"},
    "name": {"noun": "leave {} unnamed"},
    "need, require": {"noun": "be able to manage without {}"},
    "notice": {"noun": "miss {}", "clause": "be unaware {}"},
    "obey": {"-, noun": "disobey {}"},
    "participate": {"in": "stay out of {object}"},
    "realise, realize": {"clause, wh": "be unaware {}", "noun": "be unaware of {}"},
    "recall, remember": {"-, noun, wh, ing": "be unable to remember {}"},
    "reply, respond": {"-": "stay silent", "to noun": "leave {object} unanswered"},
    "return": {"-": "stay away", "to noun": "stay away from {object}"},
    "rule": {"out": "leave open the possibility of {object}"},
    "say, specify, indicate": {"wh": "leave it unclear {}"},
    "speak, talk": {"about": "stay silent {}"},
    "stop": {"ing": "keep {}"},
    "succeed": {"-": "fail", "in": "be unsuccessful {}"},
    "think": {"clause": "doubt {}"},
    "tolerate": {"noun": "be intolerant of {}"},
    "trust": {"noun": "distrust {}"},
    "understand": {"noun, wh": "fail to understand {}"},
    "violate, breach": {"noun": "comply with {}"},
    "want, wish": {"noun": "prefer to do without {}", "to": "be unwilling {}", "noun to": "be unwilling for {}"},
}
# Verbs whose very sense is an aim that is met, so that to deny them is to report a failure.
ACHIEVEMENTS = frozenset(
    """achieve capture convince deliver find fulfil fulfill improve materialise materialize persuade prevent qualify
    reach satisfy secure solve win""".split()
)
# After "would not", in a report, these are refusals.
DISCLOSURES = frozenset("comment say confirm disclose discuss elaborate name identify reveal speculate commit".split())
OPPOSITES = {
    (verb, frame): template
    for verbs, templates in _TABLE.items()
    for verb in verbs.split(", ")
    for frames, template in templates.items()
    for frame in frames.split(", ")
}

# Opposites that WordNet does not list with a prefix. Each pair leaves no middle ground.
QUALITIES = {
    "enough": "insufficient",
    "ready": "unprepared",
    "real": "unreal",
    "the same as": "different from",
    "the same": "different",
    "the case": "untrue",
    "there": "absent",
    "part of": "separate from",
    "proportional": "disproportionate",
    "open": "closed",
    "visible": "out of sight",
    "apparent": "unclear",
    "confident": "unsure",
    "invincible": "beatable",
    "normal": "abnormal",
    "customary": "unusual",
    "permanent": "temporary",
    "contagious": "noncontagious",
    "present at": "absent from",
    "present in": "absent from",
    "subject to": "exempt from",
    "up to date": "out of date",
    "in any danger": "out of danger",
    "in luck": "out of luck",
    "at home": "away from home",
    "refundable": "non-refundable",
    "final": "provisional",
    "in town": "out of town",
    "in question": "beyond question",
    "above the law": "subject to the law",
    "in agreement": "in disagreement",
    "in favor of": "unsupportive of",
    "in favour of": "unsupportive of",
    "like": "unlike",
    "fit": "unfit",
    "over": "still going on",
    "legally binding": "non-binding",
    "binding": "non-binding",
    "mandatory": "optional",
    "compulsory": "optional",
    "uncommon": "fairly common",
    "unusual": "fairly common",
    "suitable": "unsuitable",
    "viable": "unviable",
    "sustainable": "unsustainable",
    "affordable": "unaffordable",
    "feasible": "infeasible",
    "wise": "unwise",
    "worried": "unworried",
    "ok": "unacceptable",
    "okay": "unacceptable",
    "under control": "out of control",
    "in danger": "out of danger",
    "in a position to": "unable to",
    "armed": "unarmed",
    "intentional": "unintentional",
    "deliberate": "unintentional",
    "accidental": "deliberate",
    "harmful": "harmless",
    "genuine": "fake",
    "authentic": "inauthentic",
}
PARTICIPLES = {"allowed": "forbidden", "permitted": "forbidden", "needed": "unnecessary", "included": "left out"}
PARTICIPLES |= {"expected": "considered unlikely", "accepted": "rejected", "forgotten": "remembered"}
PARTICIPLES |= {"required": "unnecessary", "worried": "unworried"}
PARTICIPLES |= {word: f"un{word}" for word in ("released", "announced", "stated", "collected", "decided", "challenged")}
PARTICIPLES |= {"armed": "unarmed", "vaccinated": "unvaccinated", "taxed": "untaxed"}
PARTICIPLES |= {"named": "unnamed", "identified": "unidentified", "disclosed": "undisclosed", "answered": "unanswered"}
