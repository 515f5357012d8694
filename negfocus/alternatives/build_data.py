"""Rebuild `data/` from WordNet 3.0 and lemminflect: `python -m negfocus.alternatives.build_data /usr/share/wordnet`."""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import lemminflect

from negfocus.alternatives.verbs import FORMS

_PREFIXES = ("un", "in", "im", "il", "ir", "dis")  # in order of preference; "non" makes jargon
# WordNet's prefixed antonym has another sense (easy, uneasy), says more (human, inhuman), or is seldom written.
_MISLEADING = frozenset(
    """aesthetic alert alike angry animate born bound broken christian civil clean classical comparable
    considerable constant continent corporeal corrupt critical crucial curious current cut decent definite
    dependent descriptive determinate direct dispensable distinct domestic due dynamic eager easy equivocal
    erect evitable even exempt existent expansive famous fit free frozen glorious holy human just like
    material measurable mediate mobile modern modest moral mortal moving numerate obvious operative organic
    partial personal politic potent pregnant proper quiet questionable real regular responsible rigid ready
    sane savory sensible sensitive slippery social sound standard stuck subordinate thinkable union usual
    variable vertebrate volatile wary wieldy witting worldly woven written made understood shod sworn sent
    sold swept mown agreeable orderly reputable financial spatial thermal particulate resident loving pleasing
    honorable loyal integrative orienting ingenuous sarcastic offensive decisive formal pure complimentary
    military linear ionic harmonic thematic territorial racial industrial intellectual mechanical technical
    credible credulous advantageous scrupulous seasonable discriminate placable bearing speaking prescription
    kind cheerful forceful humorous odorous open smooth tuneful subjective meaningful explicit fertile
    important happy friendly religious flexible""".split()
)
# An un- participle may undo the action (untied) or be a word of its own (unarmed), so these are chosen, not filtered.
_PARTICIPLES = frozenset(
    """accompanied accustomed affected altered ashamed authorized changed concerned confirmed
    connected convinced declared defined detected documented educated employed enforced equipped explained
    finished guarded harmed hurt impaired impressed informed inhabited injured insured interested involved
    justified known licensed married noticed occupied planned prepared protected proved proven
    published qualified recognized recorded registered regulated related resolved satisfied
    scheduled signed solved specified supervised supported surprised tested touched trained treated troubled
    verified warranted""".split()
)
# Pairs with nothing between them, so that denying either gives the other.
_COMPLEMENTS = (
    "true/false alive/dead legal/illegal lawful/unlawful possible/impossible able/unable "
    "aware/unaware valid/invalid correct/incorrect visible/invisible avoidable/unavoidable finite/infinite "
    "reversible/irreversible curable/incurable constitutional/unconstitutional eligible/ineligible "
    "relevant/irrelevant compatible/incompatible consistent/inconsistent conceivable/inconceivable "
    "fallible/infallible awake/asleep optional/obligatory"
)
_ONE_WAY = "right/wrong"
# Where lemminflect's first spelling is not the one that newspapers use.
_USUAL = {("quit", "VBN"): "quit", ("wake", "VBN"): "woken", ("bid", "VBD"): "bid", ("wed", "VBD"): "wed"}
_USUAL |= {(verb, "VBD"): verb for verb in ("broadcast", "forecast")}
_PERSON_FILE = "18"


def main(wordnet: Path, out: Path) -> None:
    notice = takewhile(lambda line: line.startswith(" "), _lines(wordnet / "data.adj"))
    header = "".join(f"# {line.strip().partition(' ')[2]}".rstrip() + "\n" for line in notice)
    (out / "antonyms.tsv").write_text(header + "".join(f"{a}\t{b}\n" for a, b in sorted(_antonyms(wordnet).items())))
    (out / "people.txt").write_text(header + "".join(f"{noun}\n" for noun in sorted(_people(wordnet))))
    (out / "verbs.tsv.gz").write_bytes(gzip.compress("".join(_verb_rows(wordnet)).encode(), mtime=0))


def _lines(path: Path) -> list[str]:
    return path.read_text().splitlines()


def _entries(path: Path) -> Iterator[list[str]]:
    return (line.partition("|")[0].split() for line in _lines(path) if not line.startswith(" "))


def _antonyms(wordnet: Path) -> dict[str, str]:
    """Adjectives whose antonym is the same word with a negative prefix, and the complementary pairs."""
    synsets = {fields[0]: fields for fields in _entries(wordnet / "data.adj")}

    def members(offset: str) -> list[str]:
        fields = synsets[offset]
        return [re.sub(r"\(.*", "", word) for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]

    direct, related = set(), set()
    for offset, fields in synsets.items():
        for i in (i for i, field in enumerate(fields) if field == "!"):
            word, opposites = members(offset)[int(fields[i + 3][:2], 16) - 1], members(fields[i + 1])
            direct.add((word, opposites[int(fields[i + 3][2:], 16) - 1]))
            related |= {(word, opposite) for opposite in opposites}  # the antonym of "safe" is "dangerous, unsafe"
    adjectives = {fields[0] for fields in _entries(wordnet / "index.adj")}
    plain = {a for a, _ in direct if a.isalpha() and not a.endswith("ed")} - _MISLEADING
    found = {
        a: prefix + a
        for pairs in (related, direct)
        for prefix in _PREFIXES[::-1]
        for a in plain
        if (a, prefix + a) in pairs
    }
    found |= {a: f"un{a}" for a in _PARTICIPLES if f"un{a}" in adjectives}
    found |= {a.replace("ized", "ised"): b.replace("ized", "ised") for a, b in found.items()}
    found |= {a.replace("favor", "favour"): b.replace("favor", "favour") for a, b in found.items()}
    both_ways = [pair.split("/") for pair in _COMPLEMENTS.split()]
    found |= dict([*both_ways, *(pair[::-1] for pair in both_ways), _ONE_WAY.split("/")])
    return found


def _people(wordnet: Path) -> set[str]:
    """Nouns that name a person in most of their uses in WordNet's tagged texts."""
    uses: Counter[str] = Counter()
    for key, _, count in _entries(wordnet / "cntlist.rev"):
        noun, sense = key.split("%")
        if sense.startswith("1:") and noun.isalpha():
            uses[noun] += int(count) if sense.split(":")[1] == _PERSON_FILE else -int(count)
    singular = {noun for noun, balance in uses.items() if balance > 0} | {"person", "people", "police", "staff"}
    return singular | {plural for noun in singular for plural in lemminflect.getInflection(noun, "NNS")}


def _verb_rows(wordnet: Path) -> Iterator[str]:
    """A verb, its `FORMS`, then every spelling that lemminflect traces back to it."""
    verbs = {fields[0] for fields in _entries(wordnet / "index.verb")}
    for verb in sorted(filter(str.isalpha, verbs)):
        spellings = {form for forms in lemminflect.getAllInflections(verb, "VERB").values() for form in forms}
        if spellings:
            lemmas = {form: [x for x in lemminflect.getLemma(form, "VERB") if x in verbs] for form in spellings}
            own = sorted(form for form in spellings - {verb} if [x for x in lemmas[form] if x != form][:1] == [verb])
            yield "\t".join([verb, *(_form(verb, tag) for tag in FORMS), *own]) + "\n"


def _form(verb: str, tag: str) -> str:
    return _USUAL.get((verb, tag)) or str(lemminflect.getInflection(verb, tag)[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).with_name("data"))
