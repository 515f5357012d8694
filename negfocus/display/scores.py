"""Scores as tables in a terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from negfocus.display.controls import printable

_Rows = Mapping[str, Mapping[str, Any]]
_HEADINGS = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "f1_b": "F1 B",
    "tp": "TP",
    "fp": "FP",
    "fn": "FN",
    "share": "%",
    "share_of_foci": "% of foci",
    "verbs_with_role": "% of verbs with it",
    "role_is_focus": "% where it is the focus",
}
_OFFICIAL = ("predicted", "correct", "precision", "recall", "f1", "accuracy")
_EXAMPLES = 2  # of each type of error


def show_scopes(scores: Mapping[str, Any], console: Console) -> None:
    measures = {
        name.replace("_", " "): {column: value for column, value in row.items() if column != "precision_b"}
        for name, row in scores.items()
        if isinstance(row, dict)
    }
    _table(console, "*SEM 2012 measures", measures, digits=2)
    console.print(
        f"Wholly right: {scores['correct_sentences']:.2f}% of {scores['sentences']:,} sentences, and "
        f"{scores['correct_negation_sentences']:.2f}% of the {scores['negation_sentences']:,} with a negation."
    )


def show_focus(report: Mapping[str, Any], console: Console) -> None:
    systems = {system["name"]: system for system in report["systems"]}
    official = {name: {column: system[column] for column in _OFFICIAL} for name, system in systems.items()}
    _table(console, f"Focus of {report['instances']:,} negations", official, digits=2)
    if differences := {name: system["against_first"] for name, system in systems.items() if "against_first" in system}:
        _table(console, "Accuracy against the first, with its 95% interval", differences)
    if "role_statistics" not in report:
        return
    _table(console, "Roles in the gold file (V is the verb)", report["role_statistics"], digits=2)
    for name, system in systems.items():
        for key in (key for key in system if key.startswith("by_")):
            _table(console, f"{name}: {key.replace('_', ' ')}", system[key])
        _errors(console, name, system)
    for title, key in (
        ("Errors by category", "errors"),
        ("Each system's share of a category, %", "share_of_category"),
        ("Each category's share of a system's errors, %", "share_of_system"),
    ):
        categories = {name: system["error_categories"].items() for name, system in systems.items()}
        _table(console, title, {name: {kind: row[key] for kind, row in own} for name, own in categories.items()})


def _errors(console: Console, name: str, system: Mapping[str, Any]) -> None:
    counts = system["error_types"] | {"of_no_type": system["errors_of_no_type"]}
    rows = {kind.replace("_", " "): {"errors": count} for kind, count in counts.items()}
    _table(console, f"{name}: types of its {len(system['errors']):,} errors", rows)
    for kind in system["error_types"]:
        own = [error for error in system["errors"] if kind in error["types"]]
        # The clearest first: with a prediction, of few types, and short.
        own.sort(key=lambda error: (error["predicted"] is None, len(error["types"]), len(error["sentence"])))
        for error in own[:_EXAMPLES]:
            predicted = f"{error['predicted']} ({error['predicted_role']})" if error["predicted"] else "nothing"
            grid = Table.grid(padding=(0, 2))
            grid.add_column(style="dim", no_wrap=True)
            grid.add_column(overflow="fold")
            grid.add_row("Sentence", Text(printable(error["sentence"])))
            grid.add_row("Verb", Text(printable(error["verb"])))
            grid.add_row("Gold", Text(printable(f"{error['gold']} ({error['gold_role']})")))
            grid.add_row("Predicted", Text(printable(predicted)))
            console.print(Text(f"Example: {kind.replace('_', ' ')}", "bold"), Padding(grid, (0, 0, 1, 2), expand=False))


def _table(console: Console, title: str, rows: _Rows, digits: int = 1) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=0)
    table.add_column(overflow="fold")
    for column in next(iter(rows.values())):
        table.add_column(" " + _HEADINGS.get(column, column), justify="right", no_wrap=True)
    for name, row in rows.items():
        cells = (f"{value:.{digits}f}" if isinstance(value, float) else f"{value:,}" for value in row.values())
        table.add_row(Text(printable(name)), *cells)
    console.print(Text(printable(title), "bold"), table)
    console.print()
