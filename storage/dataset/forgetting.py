"""`negfocus forget`: removes articles for good."""

import json
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.article import COLUMNS, Article, digest
from negfocus_storage.dataset.forgotten import Forgotten, forgotten_row
from negfocus_storage.dataset.key_set import KeySet
from negfocus_storage.dataset.layout import existing
from negfocus_storage.dataset.overlay import overlaid
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.store import Store, open_store
from negfocus_storage.inputs import source_name
from negfocus_storage.parquet import among

_LISTED = 20


@dataclass(slots=True)
class Forgetting:
    """What was removed, or would be."""

    articles: int = 0
    negations: int = 0
    examples: list[Article] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)  # the ids of other articles with much the same text
    unmatched: list[str] = field(default_factory=list)  # ids, URLs and sources that name nothing, and never did


def forget(
    out: str, doc_ids: Sequence[str] = (), urls: Sequence[str] = (), sources: Sequence[str] = (), dry_run: bool = False
) -> Forgetting:
    """A source is an input or a folder of inputs. It stands for the articles that came from it or that it holds."""
    if not (doc_ids or urls or sources) or not all((*doc_ids, *urls, *sources)):
        raise NegfocusError("Say what to forget, with --doc-id, --url or --source.")
    dataset = existing(out)
    # Only how many, since a URL may spell out what is to be forgotten.
    parameters = json.dumps({"doc_ids": len(doc_ids), "urls": len(urls), "sources": len(sources)})
    run = Run(str(uuid.uuid4()), dataset.url, parameters, command="forget")
    with overlaid(dataset, dry_run) as folder, open_store(folder, run) as store:
        result = _forget(store, set(doc_ids), set(urls), {source_name(source): source for source in sources})
    result.articles, result.negations = run.tally.counts["removed"], run.tally.counts["negations_removed"]
    return result


def _forget(store: Store, doc_ids: set[str], urls: set[str], folders: dict[str, str]) -> Forgetting:
    result, stories = Forgetting(), set[str | None]()
    wanted = {digest("id", one): one for one in doc_ids} | {digest("url", one): one for one in urls}
    wanted |= {digest("source", name): given for name, given in folders.items()}

    def named_by(source: str) -> list[str]:
        return [name for name in folders if f"{source}/".startswith(f"{name}/")]

    holders = set(filter(named_by, store.seen.keys() | store.rejects.keys()))
    held = KeySet(rows["document_key"] for rows in store.seen.find(holders))
    for part, rows in store.articles.scan(["document_key", "other_keys", "doc_id", "url", "source"]):
        sources = filter(named_by, rows["source"].unique().to_pylist())
        chosen = pc.or_(
            among(rows["doc_id"], doc_ids), pc.or_(among(rows["url"], urls), among(rows["source"], sources))
        )
        mask = chosen.to_numpy() | held.has(rows["document_key"])
        if len(others := pc.list_flatten(rows["other_keys"])):
            mask[pc.list_parent_indices(rows["other_keys"]).to_numpy()[held.has(others)]] = True
        if mask.any():
            articles = Article.from_table(store.articles.documents(part, COLUMNS).filter(mask))
            places = _places(store, [article.document_key for article in articles if article.is_anonymous])
            marked = [forgotten_row(one, places[one.document_key], store.run.run_id) for one in articles]
            for row, article in zip(marked, articles, strict=True):
                row["marks"] += [digest("source", name) for name in named_by(article.source)]
            with store.transaction() as (transaction, counts):
                store.forgotten.change(transaction, marked)
                counts.update(store.articles.remove(transaction, part, [one.document_key for one in articles]))
            result.examples = [*result.examples, *articles][:_LISTED]
            stories |= {article.story for article in articles}
    with store.transaction() as (transaction, _):
        store.rejects.change(transaction, drop=holders)
    gone, met = Forgotten(store.forgotten, [], wanted), {digest("source", n) for one in holders for n in named_by(one)}
    result.unmatched = [given for mark, given in wanted.items() if not gone.has(mark) and mark not in met]
    for _, rows in store.articles.scan(["story", "doc_id"]) if stories else ():
        result.copies += rows["doc_id"].filter(among(rows["story"], filter(None, stories))).to_pylist()
    return result


def _places(store: Store, keys: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    rows: pa.Table
    for rows in store.seen.scan() if keys else ():
        for row in rows.filter(among(rows["document_key"], keys)).to_pylist():
            places[row["document_key"]].append((row["source"], row["place"]))
    return places
