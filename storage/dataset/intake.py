"""One run's way from surveys to stored rows. It takes each step's result, wherever that step ran."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from negfocus_storage.dataset.admission import Admission
from negfocus_storage.dataset.article import Article, Versions
from negfocus_storage.dataset.batch import Annotated, Batch
from negfocus_storage.dataset.catalogue import KnownArticle
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.plan import Pending, find_pending, is_outdated, read_records
from negfocus_storage.dataset.progress import Progress, save_failures, save_records, save_rejects
from negfocus_storage.dataset.pruning import prune
from negfocus_storage.dataset.store import Store
from negfocus_storage.dataset.survey import Survey
from negfocus_storage.inputs import InputFile
from negfocus_storage.readers.records import encodable
from negfocus_storage.schema import SCHEMAS

# Each admission searches the whole dataset, so it is worth gathering this many articles, or bytes of text, for one.
WAVE_ARTICLES, WAVE_BYTES = 20_000, 1 << 28
_MISREAD = (
    "An unchanged input reads differently under these options, so its articles were left as they are. "
    "To change them, name the input: --for FILE:OPTION=VALUE."
)
_REFUSED = (
    "It has changed, and under these options its earlier articles read differently, so it was read no further. "
    "Go back to the earlier options, or if these are right, name the input: --for FILE:OPTION=VALUE."
)
_DAMAGED = "An article has lost rows to a missing or changed file. It is redone when an input gives it again."
_OUTDATED = "An article keeps its outdated rows, since no input of this run gave it."


def fills_a_wave(surveys: Sequence[Survey]) -> bool:
    records = sum(len(survey.articles) + len(survey.rejects) for survey in surveys)
    return records >= WAVE_ARTICLES or sum(survey.weight for survey in surveys) >= WAVE_BYTES


class Intake:
    def __init__(
        self, store: Store, files: Sequence[InputFile], options: InputOptions, versions: Versions, refresh: bool = False
    ) -> None:
        self.store, self._versions, self._refresh = store, versions, refresh
        self._tally = tally = store.run.tally
        self._files = [file for file in files if encodable(file.source) == file.source]
        for name in {file.source for file in files} - {file.source for file in self._files}:
            tally.failures[encodable(name)] = "The file's name is not UTF-8. Rename it."
        tally.failures |= {file.source: file.error for file in self._files if file.error}
        for pattern in options.unused([file.source for file in self._files]):
            tally.warnings[f"--for {pattern} names none of the inputs."] = 1
        self.pending: list[Pending] = find_pending(store, self._files, options, versions if refresh else None)
        tally.counts.update(inputs=len(files), inputs_skipped=len(self._files) - len(self.pending))
        self.to_read = [item.file for item in self.pending if not item.file.error]
        self._inputs = {item.file.source: Progress(item, options) for item in self.pending}  # those not yet done
        self._unstored: dict[tuple[str, int], KnownArticle] = {}  # by where their text is
        self._spooled: Counter[str] = Counter()  # how many texts of each spool are still needed
        self.articles_read = 0

    def admit(self, surveys: Sequence[Survey]) -> list[Batch]:
        """Take surveys in the inputs' order, and return what the model has to annotate."""
        for survey in surveys:
            self._tally.add(survey.tally)
            self.articles_read += len(survey.articles)
            for source, is_whole in survey.ended.items():
                self._inputs[source].is_whole = is_whole
        sources = {article.source for survey in surveys for article in survey.articles}
        sources |= {reject.source for survey in surveys for reject in survey.rejects}
        inputs = {source: self._inputs[source] for source in sources.union(*(survey.ended for survey in surveys))}
        decided = Admission(self.store, surveys, inputs, self._unstored.values(), self._versions, self._refresh)
        self._tally.failures |= {source: _REFUSED for source, progress in inputs.items() if progress.is_refused}
        self._save(decided, {source: progress for source, progress in inputs.items() if not progress.is_refused})

        self._unstored = {
            known.text: known for known in (*self._unstored.values(), *decided.for_the_model) if known.text
        }
        articles: dict[str | None, dict[int, Article]] = defaultdict(dict)
        for known in decided.for_the_model:
            assert known.text
            articles[known.text[0]][known.text[1]] = known.article
        batches = []
        for survey in surveys:
            if survey.spool and (own := articles[survey.spool]):
                batches.append(Batch(survey.spool, dict(sorted(own.items())), survey.kept, survey.weight))
                self._spooled[survey.spool] = len(own)
            elif survey.spool:
                self.store.dataset.remove(survey.spool)
        self._settle(inputs)
        return batches

    def _save(self, decided: Admission, inputs: dict[str, Progress]) -> None:
        amended: dict[str, list[Article]] = defaultdict(list)
        for known in decided.amended:
            if known.stored and not known.text:
                amended[known.stored[0]].append(known.article)
        run = self.store.run
        when = run.started.timestamp()
        seen = [
            {"source": source, "place": place, "document_key": key, "run_id": run.run_id, "when": when}
            for (source, place), key in decided.seen.items()
        ]
        with self.store.transaction() as (transaction, counts):
            for part, articles in amended.items():
                self.store.articles.amend(transaction, part, articles)
            self.store.seen.change(transaction, seen)
            save_rejects(self.store, transaction, inputs, decided.rejects, {*decided.seen, *decided.earlier})
            counts += decided.counts

    def commit(self, batch: Batch, annotated: Annotated) -> None:
        """Store a batch, but for the articles of which a later version has been admitted since."""
        taken = self._take(batch)
        rows: list[dict[str, Any]] = [known.article.to_row() | annotated.columns[row] for row, known in taken.items()]
        tables = {"documents": pa.Table.from_pylist(rows, SCHEMAS["documents"]), "negations": annotated.negations}
        self._tally.add(annotated.tally)
        with self.store.transaction() as (transaction, counts):
            self.store.articles.write(
                transaction, tables, {one.article.document_key: one.stored for one in taken.values()}
            )
            counts.update(map(_outcome, taken.values()))
            counts.update({name: sum(row[name] for row in rows) for name in ("words", "sentences", "negations")})
            counts.update(documents=len(rows), shards=1)
        waiting = Counter(source for known in taken.values() for source in known.waiting)
        for source, count in waiting.items():
            self._inputs[source].unstored -= count
        self._settle(waiting)

    def fail(self, batch: Batch, reason: str) -> None:
        """Every input that holds one of its articles is tried again by the next run."""
        for known in self._take(batch).values():
            self._tally.failures |= dict.fromkeys(known.waiting, reason)

    def _take(self, batch: Batch) -> dict[int, KnownArticle]:
        self._spooled[batch.spool] -= len(batch.articles)
        if not self._spooled[batch.spool]:
            self.store.dataset.remove(batch.spool)
        return {row: known for row in batch.articles if (known := self._unstored.pop((batch.spool, row), None))}

    def _settle(self, sources: Iterable[str]) -> None:
        failed = self._tally.failures
        if done := [self._inputs.pop(one) for one in list(sources) if self._inputs[one].is_done and one not in failed]:
            with self.store.transaction() as (transaction, _):
                save_records(self.store, transaction, done)
            if misread := sum(bool(progress.misread) for progress in done):
                self._tally.warnings[_MISREAD] += misread

    def finish(self, pruning: bool = False) -> None:
        if self._tally.failures:
            save_failures(self.store, self._tally.failures)
        if pruning:
            prune(self.store, self._files, unfinished=self._inputs.keys())
        if self._refresh or self._tally.counts["mended"]:
            self._warn_of_what_is_left()

    def _warn_of_what_is_left(self) -> None:
        for _, made_by in self.store.articles.scan(["model_version", "stages"]):
            if damaged := made_by["model_version"].null_count:
                self._tally.warnings[_DAMAGED] += damaged
            if self._refresh and (outdated := is_outdated(made_by, self._versions).to_numpy().sum() - damaged):
                self._tally.warnings[_OUTDATED] += int(outdated)

    def skipped_any_articles(self) -> bool:
        """Whether an input that needed no reading has given articles before."""
        skipped = {file.source for file in self._files} - {item.file.source for item in self.pending}
        return any(record.has_articles for record in read_records(self.store, skipped).values())


def _outcome(known: KnownArticle) -> str:
    return "added" if not known.stored else "refreshed" if known.stored[1] == known.article.document_key else "replaced"
