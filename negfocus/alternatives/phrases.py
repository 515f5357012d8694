"""Runs of words that can be cut, joined and spelled out again."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from negfocus.alternatives.lexicon import people
from negfocus.alternatives.verbs import AUXILIARIES, FORMS, inflect, lemma_of
from negfocus.model.analysis import Analysis
from negfocus.text.words import Word, visible

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP", "CD"})
FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
PREPOSITIONS = frozenset({"IN", "TO"})
WH_WORDS = frozenset("whether if why how what when where who whom which whose".split())
_PERSONAL = frozenset("i me you he him she her we us they".split())
_PLURAL = re.compile(r"(?<![sui])(?<!new)(?<!ic)(?<!ga)s$")


class Token(NamedTuple):
    text: str  # as written
    form: str  # plain and in lower case
    tag: str
    spaced: bool = True  # whether a space comes before it


Phrase = tuple[Token, ...]


def read_tokens(analysis: Analysis) -> Phrase:
    """One token for each word. A quotation mark has the form `"` and no text, so it is never left stray."""
    tokens: list[Token] = []
    end, quoted, owed = -1, False, False  # `owed` is a space before a mark that was left out
    for word, tag, next_tag in zip(analysis.words, analysis.tags, (*analysis.tags[1:], ""), strict=True):
        text, form, spaced = visible(analysis.sentence[word.start : word.end]), plain_form(word), word.start > end
        opens = form == "'" and (spaced or not tokens or not tokens[-1].form[-1:].isalnum())
        opens = opens and analysis.sentence[word.end : word.end + 1].isalnum()
        closes = quoted and not (tag == "POS" and next_tag[:2] in ("NN", "JJ"))
        possessive = form == "'" and not (opens or closes or spaced) and tokens[-1].form.endswith("s")
        possessive = possessive and analysis.sentence[word.end : word.end + 1].isspace()
        if form in ('"', "``") or (form == "'" and not possessive):
            quoted = opens if form == "'" else quoted
            tokens.append(Token("", '"', "PUNCT", False))
            owed = owed or spaced
        else:
            tag = "POS" if possessive else "PUNCT" if word.is_punctuation else tag
            tokens.append(Token(text, form, tag, spaced or owed))
            owed = False
        end = word.end
    return tuple(tokens)


def plain_form(word: Word) -> str:
    """In lower case, and with a ligature as its letters."""
    return (word.form if word.form.isascii() else unicodedata.normalize("NFKC", word.form)).lower()


def verb_lemma(analysis: Analysis) -> str:
    """The negated verb's dictionary form, in lower case."""
    form = plain_form(analysis.words[analysis.verb])
    return lemma_of(form, bare=analysis.tags[analysis.verb] in ("VB", "VBP"))


def verb_forms(analysis: Analysis) -> set[str]:
    """Every way in which an alternative may spell the negated verb."""
    lemma = verb_lemma(analysis)
    irregular = (form for form, own in AUXILIARIES.items() if own == lemma)
    return {plain_form(analysis.words[analysis.verb]), lemma, *irregular, *(inflect(lemma, tag) for tag in FORMS)}


def words(text: str) -> Phrase:
    """Words that the sentence did not have."""
    return tuple(Token(word, word, "X") for word in text.split())


def unquoted(tokens: Iterable[Token]) -> Phrase:
    return tuple(token for token in tokens if token.text)


def forms(phrase: Phrase) -> str:
    return " ".join([token.form for token in phrase])


def has_tag(phrase: Phrase, tags: frozenset[str]) -> bool:
    return any(token.tag in tags for token in phrase)


def trimmed(phrase: Phrase) -> Phrase:
    """Without punctuation at the edges, brackets and an abbreviation's full stop apart."""
    kept = [i for i, token in enumerate(phrase) if token.tag != "PUNCT" or token.form in "()[]"]
    return phrase[kept[0] : kept[-1] + 1] if kept else ()


def head_noun(phrase: Phrase) -> Token | None:
    """The last noun before a noun phrase's first preposition, participle or relative clause."""
    head = None
    for token in phrase:
        if token.tag in NOUNS and not (head and token.tag in ("CD", "PRP")):
            head = token
        elif head and (token.tag[:1] in "ITWV" or token.form in (",", "(", "--") or token.tag in ("DT", "PRP")):
            break
    return head


def names_person(phrase: Phrase) -> bool:
    """A name counts, since a firm or a country can also be *someone*."""
    head = head_noun(phrase)
    return head is not None and (head.form in people() or head.tag.startswith("NNP") or head.form in _PERSONAL)


def is_plural_noun(noun: Token) -> bool:
    """By its tag or, as tags slip, by the ending of a common noun."""
    return noun.tag in ("NNS", "NNPS") or (noun.tag == "NN" and _PLURAL.search(noun.form) is not None)


def uncapitalised(phrase: Phrase) -> Phrase:
    """For a phrase that no longer opens the sentence."""
    first = phrase[0]
    if first.tag.startswith("NNP") or first.form == "i" or not first.text.istitle():
        return phrase
    return (first._replace(text=first.text.lower()), *phrase[1:])


def spell(phrases: Iterable[Phrase]) -> str:
    """One sentence, with its capital and its full stop."""
    text = "".join(
        " " + token.text if (token.spaced or i == 0) and token.form != "," else token.text
        for phrase in phrases
        for i, token in enumerate(phrase)
    ).strip()
    if not re.match(r"[a-z]+[A-Z]", text):  # iPhone, eBay
        text = re.sub(r"^[(\[]?\w", lambda first: first.group().upper(), text)
    return text if text.endswith(".") else text + "."
