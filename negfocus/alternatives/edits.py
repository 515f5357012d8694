"""An alternative as edits to its passage: a word is kept, deleted or inflected, and may get a phrase before it."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from negfocus.alternatives.verbs import inflect, lemma_of, tags_of
from negfocus.model.analysis import Rewrite
from negfocus.model.context import ContextWord
from negfocus.text.passages import NEXT, OWN, PREVIOUS, Passage
from negfocus.text.words import split_words, visible

KINDS = ("none", "contrast", "temporal", "scalar", "restricted", "open")
DELETE, KEEP, UNKNOWN = "delete", "keep", "?"  # the last stands for any phrase that the vocabulary lacks
ACTIONS = (DELETE, KEEP, "VB", "VBZ", "VBD", "VBN", "JJR")

SPELLED_OUT = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_IRREGULAR_COMPARATIVES = {"good": "better", "well": "better", "bad": "worse", "far": "further"}
_STOCK = frozenset(
    ", a about are at be before but by had has have if in is it just last least less little more most not now of on "
    "one only other some than that the there this time to too used was were will with".split()
)
# Words that have a capital only because they open a sentence.
_COMMON = _STOCK | frozenset(
    "he she they we you an these those his her its their our my your many all every what when people".split()
)
_SINGLE_QUOTE = re.compile(r"``|''|(?<!\w)[‘'](?=[^\W\d])(?!em\b)|(?<=[\w,.])(?<!s)['’](?!\w)")
# The costs of an alignment. A lone stock word is better inserted than fetched from afar.
_JUMP, _STOCK_WORD, _OTHER_WORD, _INFLECTION, _NEIGHBOUR = 0.55, 0.5, 2.0, 0.2, 0.02


class Edit(NamedTuple):
    action: str = DELETE
    insertion: str = ""  # words between spaces, in lower case


def find_edits(words: Sequence[ContextWord], text: str) -> list[Edit] | None:
    """The cheapest edits that make `text` of these words, or None if the two have no word in common."""
    wanted = [word.form.lower() for word in split_words(text)]
    closing = wanted[-2:] == [".", '"']  # the stop goes, and is put back when the edits are applied
    wanted = [*wanted[:-2], '"'] if closing else wanted[:-1] if wanted[-1:] in (["."], ["!"]) else wanted
    inserting = [0.0, *accumulate(_STOCK_WORD if form in _STOCK else _OTHER_WORD for form in wanted)]
    usable = [(i, _actions(word.form.lower())) for i, (place, word) in enumerate(words) if PREVIOUS <= place <= NEXT]
    # For each wanted word and each word that gives it: the cost so far, the pair before, both places, the action.
    paths: list[tuple[float, int, int, int, str]] = []
    for at, form in enumerate(wanted):
        earlier = list(enumerate(paths))
        for i, action in ((i, actions[form]) for i, actions in usable if form in actions):
            steps = (
                (cost + inserting[at] - inserting[a + 1] + _jump(words, j, i), number)
                for number, (cost, _, a, j, _) in earlier
                if j < i
            )
            cost, before = min([(inserting[at], -1), *steps])
            own = _INFLECTION * (action != KEEP) + _NEIGHBOUR * (words[i].place != OWN)
            paths.append((cost + own, before, at, i, action))
    if not paths:
        return None
    last = min(range(len(paths)), key=lambda number: paths[number][0] - inserting[paths[number][2] + 1])
    edits, (_, _, at, i, _) = [Edit()] * len(words), paths[last]
    if trailing := " ".join(wanted[at + 1 :]):
        if i + 1 == len(words):
            return None
        edits[i + 1] = Edit(DELETE, trailing)
    while last >= 0:
        _, last, at, i, action = paths[last]
        edits[i] = Edit(action, " ".join(wanted[paths[last][2] + 1 if last >= 0 else 0 : at]))
    return edits


def likeliest_edits(rewrite: Rewrite) -> tuple[list[Edit], float]:
    """The tagger's choice for each word, and the probability of them all."""
    config = rewrite.config
    pairs = zip(rewrite.actions.argmax(axis=1).tolist(), rewrite.insertions[:, 0].tolist(), strict=True)
    probability = rewrite.actions.max(axis=1).prod() * rewrite.insertion_probabilities[:, 0].prod()
    return [Edit(config.actions[action], config.insertions[phrase]) for action, phrase in pairs], float(probability)


def apply_edits(passage: Passage, words: Sequence[ContextWord], edits: Sequence[Edit]) -> str | None:
    """The sentence that the edits make, or None if they make none."""
    if any(edit.insertion == UNKNOWN for edit in edits) or all(edit.action == DELETE for edit in edits):
        return None
    text, article, opened = "", False, -1
    for i, ((place, word), edit) in enumerate(zip(words, edits, strict=True)):
        opens = place != opened and word.form[0].isalnum()
        opened = place if opens else opened
        if edit.action == DELETE and not edit.insertion:
            continue
        follows = i > 0 and words[i - 1].place == place and not edit.insertion and edits[i - 1].action != DELETE
        written = "" if edit.action == DELETE else _written(passage, words, edits, i, follows=follows)
        if opens and (edit.insertion or text.strip("\"“‘'")) and written.lower() in _COMMON:
            written = written.lower()
        more = _joined(re.sub(r" (?=[,']\B|'s\b)", "", re.sub(r"\bi\b", "I", edit.insertion)), written)
        if edit.insertion.split()[-1:] in (["a"], ["an"]):
            more = _joined(_agreeing(edit.insertion, written), written)
        if article and not (follows and edit.action == KEEP):
            text = _agreeing(text, more)
        touches = follows and words[i - 1].word.end == word.start and written[0] != " "
        text = text + more if touches else _joined(text, more.lstrip())
        article = more.rpartition(" ")[2].lower() in ("a", "an")
    return as_sentence(text.upper() if passage.sentence.isupper() else text)


def as_sentence(text: str) -> str | None:
    """With a capital and a full stop, and without marks that have lost their other half or what they set off."""
    for opener, closer in ("“”", "()", "[]"):
        paired = re.escape(opener) + f"[^{re.escape(opener + closer)}]+" + re.escape(closer)
        text = re.sub(f"({paired})|[{re.escape(opener + closer)}]", r"\1", text)
    if text.count('"') % 2 or re.search(r'(?:^| )"(?: |$)|""', text):
        text = text.replace('"', "")
    if re.search(r"``|''", text) or not re.search(r"(?<!\w)[‘'].*[^s]['’](?!\w)", text):
        text = _SINGLE_QUOTE.sub("", text)
    text = re.sub(r'^["“]([^"“”]*)["”]\W*$', r"\1", " ".join(text.split()))
    text = re.sub(r"[,;:](?: ?[,;:])* ?(?=[,;:.]|[\"”]?$)", "", text).lstrip(" ,;:.-—–").rstrip(" ,;:-—–")
    if not any(character.isalnum() for character in text):
        return None
    if not re.match(r"[a-z]+[A-Z]", text):  # iPhone, eBay
        text = re.sub(r"^\W?\w", lambda first: first.group().upper(), text)
    return text if text.rstrip("\"”’'").endswith((".", "!", "?")) else text + "."


def _written(passage: Passage, words: Sequence[ContextWord], edits: Sequence[Edit], i: int, *, follows: bool) -> str:
    """A kept word. A contraction that has lost its other half is spelled out."""
    place, word = words[i]
    form = word.form.lower()
    if edits[i].action != KEEP:
        return " " * (form in SPELLED_OUT) + _INFLECTIONS[edits[i].action](form)
    after = words[i + 1].word if i + 1 < len(words) else None
    contracted = after and after.start == word.end and after.form == "not"
    if (contracted and edits[i + 1] != Edit(KEEP)) or (form == "not" and not follows):
        return word.form
    if follows or form not in SPELLED_OUT:
        return visible(word.span.of(passage.sentences[place]))
    later = (one.word.form for one, edit in zip(words[i + 1 :], edits[i + 1 :], strict=True) if edit.action != DELETE)
    perfect = next(later, "") in ("been", "got", "had")
    return {"'s": "has", "'d": "had"}.get(form, SPELLED_OUT[form]) if perfect else SPELLED_OUT[form]


def _agreeing(text: str, following: str) -> str:
    """The text, which ends in an indefinite article, with the one that fits the following word."""
    vowel = re.match(r"(?!uni|us[eu]|eu|on(?:e|ce)\b)[aeiou]|hour|hono|honest|heir|8", following.lower())
    return re.sub(r"([aA])[nN]?$", r"\1n" if vowel else r"\1", text) if following else text


def _joined(text: str, more: str) -> str:
    return text + more if not text or not more or more[0] in ",.;:)”" or text[-1] in "(“$" else f"{text} {more}"


def _jump(words: Sequence[ContextWord], start: int, end: int) -> float:
    return 0.0 if end == start + 1 else _JUMP * (1 + (words[start].place != words[end].place)) + (end - start) / 1000


def _verb_form(tag: str) -> Callable[[str], str]:
    return lambda form: inflect(lemma_of(form, bare=tag != "VB" and "VB" in tags_of(form)), tag)


def _comparative(form: str) -> str:
    doubled = re.sub(r"^([^aeiou]+[aeiou]([^aeiouwxy]))$", r"\1\2", form)
    return _IRREGULAR_COMPARATIVES.get(form) or re.sub("(?<=[^aeiou])y$", "i", doubled).removesuffix("e") + "er"


_INFLECTIONS = {tag: _verb_form(tag) for tag in ACTIONS if tag.startswith("VB")} | {"JJR": _comparative}


@lru_cache(maxsize=65536)
def _actions(form: str) -> dict[str, str]:
    """What a word can become, and by which action."""
    tags = [*_INFLECTIONS] if tags_of(form) or form in SPELLED_OUT else ["JJR"]
    inflected = {_INFLECTIONS[tag](form): tag for tag in reversed(tags)}
    return inflected | {SPELLED_OUT.get(form, form): KEEP, form: KEEP}
