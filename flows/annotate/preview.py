"""`--dry-run`: what a run would do, found without changing the dataset."""

import uuid
from collections.abc import Sequence

from negfocus_flows.annotate.request import Request
from negfocus_flows.annotate.summary import warnings_of
from negfocus_storage.dataset.layout import open_dataset, stored_format
from negfocus_storage.dataset.ledger import Ledger
from negfocus_storage.dataset.mending import outdates_inputs
from negfocus_storage.dataset.overlay import overlaid
from negfocus_storage.dataset.plan import Pending, find_pending
from negfocus_storage.dataset.rehearsal import run_in_turn
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.store import Store, open_store
from negfocus_storage.folder import explained
from negfocus_storage.inputs import list_inputs


def preview(request: Request) -> str:
    """Only with `prune` are the inputs read, since nothing else tells what they no longer hold."""
    run = Run(str(uuid.uuid4()), request.out, "{}", request.versions)
    with explained(f"read {request.out}"):
        stored_format(dataset := open_dataset(request.out))
        if not request.options.prune:
            files, ledger = list_inputs(request.inputs, request.out), Ledger(dataset)
            if outdates_inputs(ledger.differences()):
                return _listing([Pending(file, "unrecorded") for file in files], len(files))
            refresh_to = request.versions if request.options.refresh else None
            return _listing(find_pending(Store(ledger, run), files, request.reading, refresh_to), len(files))
    with overlaid(dataset) as folder, open_store(folder, run) as store:
        intake = request.intake(store)
        run_in_turn(intake, request.shards(intake, 1), request.reading)
        intake.finish(pruning=True)
    tally, counts = run.tally, run.tally.counts
    lines = [_listing(intake.pending, counts["inputs"])]
    lines += [f"{'prune':<14}{source}: {count:,} articles" for source, count in sorted(tally.removed.items())]
    lines += [f"{'failed':<14}{source}: {reason}" for source, reason in tally.failures.items()]
    lines.append(
        f"Would add {counts['added']:,} articles, replace {counts['replaced']:,} and remove {counts['removed']:,}."
    )
    return "\n".join(lines + warnings_of(run))


def _listing(pending: Sequence[Pending], inputs: int) -> str:
    lines = [f"{item.reason:<14}{item.file.source}" for item in pending]
    megabytes = sum(item.file.size for item in pending) / 1e6
    return "\n".join([*lines, f"Would annotate {len(pending):,} of {inputs:,} inputs ({megabytes:,.1f} MB)."])
