"""The options that say how to read the inputs, one for each field of `ReadOptions`."""

from typing import Annotated

import typer

_PANEL = "Reading"


def _option(flag: str, metavar: str, description: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        flag, metavar=metavar, help=description, show_default=False, rich_help_panel=_PANEL
    )
    return option


TextField = Annotated[
    str | None,
    _option("--text-field", "NAME", "The field with the text, if not text, body, content, article or maintext."),
]
IdField = Annotated[str | None, _option("--id-field", "NAME", "The field with the article's id, if not id.")]
TitleField = Annotated[
    str | None, _option("--title-field", "NAME", "The field with the title, if not title or headline.")
]
UrlField = Annotated[str | None, _option("--url-field", "NAME", "The field with the URL, if not url or link.")]
DateField = Annotated[
    str | None, _option("--date-field", "NAME", "The field with the date, if not date, published or date_publish.")
]
Encoding = Annotated[
    str | None,
    _option("--encoding", "NAME", "The encoding of files that declare none, if not UTF-8: cp1252, utf-16 and so on."),
]
DateOrder = Annotated[
    str | None,
    _option("--date-order", "dmy|mdy", "Read 03/04/2020 day first or month first. Without this, it is left null."),
]
KeepText = Annotated[
    bool,
    typer.Option(
        "--keep-text",
        help="Store text extracted from pages, WARC files and feeds in documents.text.",
        rich_help_panel=_PANEL,
    ),
]
