"""The closing summary of an annotation run."""

from itertools import islice

from negfocus_storage.dataset.runs import Run

_LISTED = 5
_ARTICLES = {
    "replaced": ("Edited", "of those replace an old version"),
    "refreshed": ("Refreshed", "of those were redone"),
    "known": ("Known", "more were already held"),
    "forgotten": ("Forgotten", "more were left out"),
    "removed": ("Pruned", "articles that the inputs no longer hold"),
    "mended": ("Mended", "files were migrated or were not as recorded, and every row that they had is kept"),
}


def summarise(run: Run) -> str:
    tally, counts = run.tally, run.tally.counts
    rows = {
        "Inputs": f"{counts['inputs']:,} ({counts['inputs_skipped']:,} already done)",
        "Documents": f"{counts['documents']:,}",
        **{name: f"{counts[count]:,} {what}" for count, (name, what) in _ARTICLES.items() if counts[count]},
        "Sentences": f"{counts['sentences']:,}",
        "Negations": f"{counts['negations']:,}",
        "Rejects": f"{tally.rejects.total():,}",
        "Time": f"{run.seconds or 0:,.1f} s",
        "Model": run.versions.model_version if run.versions else "",
        "Output": run.out,
    }
    lines = [f"{name:<10} {value}" for name, value in rows.items()]
    if tally.rejects:
        lines += ["", "Not annotated (the rejects table lists them all):"]
        lines += [f"  {count:,} {kind}, such as {tally.examples[kind]}" for kind, count in tally.rejects.most_common()]
    if tally.failures:
        lines += ["", f"Failed, and to be tried again by the next run: {len(tally.failures):,}"]
        lines += [f"  {source}: {reason}" for source, reason in islice(tally.failures.items(), _LISTED)]
    return "\n".join(lines + warnings_of(run))


def warnings_of(run: Run) -> list[str]:
    warnings = [f"Warning ({count:,}): {warning}" for warning, count in run.tally.warnings.most_common(2 * _LISTED)]
    return ["", *warnings] if warnings else []
