"""The closing summary of an annotation run."""

from itertools import islice

from negfocus_storage.dataset.runs import Run

_LISTED = 5


def summarise(run: Run) -> str:
    tally, counts = run.tally, run.tally.counts
    rows = {
        "Inputs": f"{counts['inputs']:,} ({counts['inputs_skipped']:,} already done)",
        **({"Pruned": f"{counts['pruned']:,} deleted inputs"} if counts["pruned"] else {}),
        "Documents": f"{counts['documents']:,}",
        "Sentences": f"{counts['sentences']:,}",
        "Negations": f"{counts['negations']:,}",
        "Rejects": f"{tally.rejects.total():,}",
        "Time": f"{run.seconds or 0:,.1f} s",
        "Model": run.model_version,
        "Output": run.out,
    }
    lines = [f"{name:<10} {value}" for name, value in rows.items()]
    if tally.rejects:
        lines += ["", "Not annotated (the rejects table lists them all):"]
        lines += [f"  {count:,} {kind}, such as {tally.examples[kind]}" for kind, count in tally.rejects.most_common()]
    if tally.failures:
        lines += ["", f"Failed, and to be tried again by the next run: {len(tally.failures):,}"]
        lines += [f"  {source}: {reason}" for source, reason in islice(tally.failures.items(), _LISTED)]
    if tally.warnings:
        lines += ["", *(f"Warning ({count:,}): {warning}" for warning, count in tally.warnings.most_common(_LISTED))]
    return "\n".join(lines)
