"""spaCy's `DocBin`, with a `Doc` for each sentence, marked as the pipeline component marks one."""

from collections.abc import Iterable
from pathlib import Path

from negfocus.errors import require
from negfocus_storage.export import Row
from negfocus_storage.export.drafts import sentences

_ARTICLE = ("document_key", "doc_id", "title", "url")


def write_docbin(rows: Iterable[Row], path: Path) -> None:
    require("spacy", "--format spacy")
    import spacy
    from spacy.tokens import DocBin

    from negfocus.spacy_component import mark

    nlp, docs = spacy.blank("en"), DocBin(attrs=["ORTH", "SPACY"], store_user_data=True)
    for own in sentences(rows):
        first = own[0]
        doc = mark(nlp.make_doc(first["sentence"]), own, first["sentence_start"])
        doc.user_data |= {name: first[name] for name in _ARTICLE}
        doc.user_data["published"] = first["published"] and first["published"].isoformat()
        docs.add(doc)
    docs.to_disk(path)
