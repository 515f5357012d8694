"""An open dataset: locked, mended and ready to change."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from negfocus_storage.dataset.articles import ArticleTables
from negfocus_storage.dataset.layout import FORGOTTEN, INPUTS, LOCK, PAIR, SEEN
from negfocus_storage.dataset.ledger import Ledger, Transaction
from negfocus_storage.dataset.mending import mend
from negfocus_storage.dataset.parts import KeyedTable, remove_empty_parts
from negfocus_storage.dataset.runs import Run
from negfocus_storage.folder import Folder, explained
from negfocus_storage.inputs import describe_error
from negfocus_storage.lock import exclusive


class Store:
    def __init__(self, ledger: Ledger, run: Run) -> None:
        self.ledger, self.dataset, self.run = ledger, ledger.dataset, run
        self.articles = ArticleTables(ledger)
        self.rejects, self.inputs, self.seen = (
            KeyedTable(ledger, name, "source") for name in ("rejects", INPUTS, SEEN)
        )
        self.forgotten = KeyedTable(ledger, FORGOTTEN, "run_id")
        self._runs = KeyedTable(ledger, "runs", "run_id")

    @contextmanager
    def transaction(self) -> Iterator[tuple[Transaction, Counter[str]]]:
        """Also gives counts to add to. They are recorded with the change, so even a killed run's row comes right."""
        counts: Counter[str] = Counter()
        with self.ledger.transaction() as transaction:
            yield transaction, counts
            transaction.counts = {self.run.run_id: dict(self.run.tally.counts + counts)}
        self.run.tally.counts += counts

    def save_run(self) -> None:
        """Also completes the row of a run that was killed."""
        counts = {run_id: own for run_id, own in self.ledger.counts.items() if run_id != self.run.run_id}
        killed = [row for rows in self._runs.find(counts) for row in rows.to_pylist() if row["seconds"] is None]
        rows = [{name: counts[row["run_id"]].get(name, value) for name, value in row.items()} for row in killed]
        rows.append(self.run.to_row())
        with self.ledger.transaction() as transaction:
            self._runs.change(transaction, rows, [str(row["run_id"]) for row in rows])
            transaction.counts = {}


@contextmanager
def open_store(dataset: Folder, run: Run, verify: bool = False) -> Iterator[Store]:
    """Lock the dataset, finish what a dead run left, and keep the run's row in `runs` however it ends."""
    with explained(f"write to {dataset.url}"), exclusive(dataset, LOCK) as check_lock:
        ledger = Ledger(dataset, check_lock)
        ledger.recover()
        run.tally.counts["mended"] = len(mend(ledger, verify))
        store = Store(ledger, run)
        store.save_run()
        try:
            yield store
            for tables in (PAIR, ["rejects"], [INPUTS], [SEEN]):
                remove_empty_parts(ledger, *tables)
            ledger.index_files()
        except BaseException as error:
            run.end("Failed" if isinstance(error, Exception) else "Interrupted", describe_error(error))
            with suppress(Exception):  # such as a full disk: the first error is the one to report
                # The error may have come between recording a change and noting that it was recorded.
                (ledger := Ledger(dataset, check_lock)).recover()
                run.tally.counts |= Counter(ledger.counts.get(run.run_id, {}))
                Store(ledger, run).save_run()
            raise
        if run.seconds is None:
            run.end("Completed")
        store.save_run()
        ledger.sweep()
