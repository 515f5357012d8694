"""The labels in plain words, for readers who know no linguistics."""

from negfocus.negation import Proposal

MARKS = {
    "cue": "the word that negates",
    "scope": "the statement that is negated",
    "focus": "the part of it that is really denied",
}

ROLES = {
    "V": "the action itself",
    "ARG0": "who does it",
    "ARG1": "what or whom",
    "ARG2": "description or recipient",
    "ARG3": "starting point or beneficiary",
    "ARG4": "end point",
    "ARGM-TMP": "when",
    "ARGM-LOC": "where",
    "ARGM-MNR": "how",
    "ARGM-ADV": "condition or circumstance",
    "ARGM-CAU": "why",
    "ARGM-PRP": "what for",
    "ARGM-EXT": "how much",
    "ARGM-DIR": "which way",
    "ARGM-GOL": "for whom",
    "ARGM-COM": "with whom",
    "ARGM-PRD": "in what state",
    "ARGM-DIS": "linking word",
    "ARGM-MOD": "helping verb",
}

KINDS = {
    "contrast": "the text says what holds instead",
    "restricted": "it happens, on other terms",
    "scalar": "it holds in part",
    "temporal": "it held before, or may later",
    "antonym": "the opposite holds",
    "open": "the rest is taken for granted",
    "none": "nothing is implied",
}

TEMPLATE = "not implied by the text"


def proposal_note(proposal: Proposal) -> str:
    return f"{proposal.kind}; right {proposal.right:.0%}, informative {proposal.informative:.0%}"


def role_meaning(label: str) -> str:
    """A label that has no plain name, as from another role labeller, stands for itself."""
    if label.startswith("R-"):
        return "relative pronoun"
    if label.startswith("C-"):
        return f"{role_meaning(label[2:])}, continued"
    return ROLES.get(label, label)
