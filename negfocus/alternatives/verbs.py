"""Verb forms, in lower case.

lemminflect takes almost half a second to load its tables and imports spaCy where that is installed, so its answers
for known verbs ship as a table, and it is imported only for a verb that the table lacks.
"""

from functools import cache, lru_cache

from negfocus.alternatives.lexicon import read_rows

FORMS = ("VBZ", "VBD", "VBN", "VBG")
MODALS = frozenset("will would can could may might must shall should need dare".split())
AUXILIARIES = {
    **dict.fromkeys("am is are was were be been being 's 're 'm".split(), "be"),
    **dict.fromkeys("have has had having 've".split(), "have"),
    **dict.fromkeys("do does did".split(), "do"),
    **{modal: modal for modal in MODALS},
    "'ll": "will",
    "'d": "would",
}
_ALSO_PARTICIPLES = frozenset({"got", "lit", "fit", "spat", "spelled"})


def lemma_of(form: str, *, bare: bool) -> str:
    """`bare` says that the verb is uninflected, which tells *found a firm* from *found a coin*."""
    inflections, lemmas = _tables()
    prefix, hyphen, stem = form.rpartition("-")
    if form in AUXILIARIES:
        return AUXILIARIES[form]
    if stem in inflections and (bare or stem not in lemmas):
        return form
    return prefix + hyphen + (lemmas.get(stem) or _guess_lemma(stem))


def inflect(lemma: str, tag: str) -> str:
    """The form for a Penn tag. The finite forms of *be* also depend on the subject: see `Clause.conjugate`."""
    prefix, hyphen, stem = lemma.rpartition("-")
    if tag not in FORMS or not stem.isalpha():
        return lemma
    return prefix + hyphen + (_tables()[0].get(stem) or _guess_forms(stem))[FORMS.index(tag)]


def tags_of(form: str) -> set[str]:
    """The tags that a known verb of this spelling can have."""
    inflections, lemmas = _tables()
    stem = form.rpartition("-")[2]
    tags = {"VB", "VBP"} if stem in inflections else set()
    if stem.endswith("ed") and stem not in inflections:
        tags |= {"VBD", "VBN"}
    forms = inflections.get(lemmas.get(stem, stem), [])
    tags |= {tag for tag, spelling in zip(FORMS, forms, strict=False) if spelling == stem}
    if stem in lemmas and not tags:  # a second spelling: travelling, learnt, got
        tags = {"VBG"} if stem.endswith("ing") else {"VBD", "VBN"}
    return tags | ({"VBN"} if stem in _ALSO_PARTICIPLES else set())


@cache
def _tables() -> tuple[dict[str, list[str]], dict[str, str]]:
    rows = read_rows("verbs.tsv.gz")
    return {row[0]: row[1:5] for row in rows}, {spelling: row[0] for row in rows for spelling in row[5:]}


@lru_cache(maxsize=4096)
def _guess_lemma(form: str) -> str:
    if not (form.isascii() and form.isalpha() and form.endswith(("s", "ed", "ing"))):
        return form
    import lemminflect

    return str(lemminflect.getAllLemmasOOV(form, "VERB").get("VERB", [form])[0]) or form


@lru_cache(maxsize=4096)
def _guess_forms(lemma: str) -> list[str]:
    import lemminflect

    forms = lemminflect.getAllInflectionsOOV(lemma, "VERB")
    return [forms[tag][0] for tag in FORMS]
