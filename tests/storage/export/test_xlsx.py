from dataclasses import replace
from datetime import datetime

import fsspec
import pytest
from openpyxl import load_workbook

from negfocus.errors import NegfocusError
from negfocus_storage.export import FORMATS
from negfocus_storage.export.exporting import write_export
from negfocus_storage.query.filters import Filters
from tests.handmade import BANK, CLINICS, NEWS, WIRE, article, negation, write_dataset
from tests.running import ROOT


def cells(file):
    headings, *rows = load_workbook(file, rich_text=True)["Negations"].rows
    return [{str(heading.value): cell for heading, cell in zip(headings, row, strict=True)} for row in rows]


@pytest.fixture
def exported(tmp_path):
    def exported(articles, **filters):
        write_export(write_dataset(tmp_path / "out", articles), "xlsx", str(tmp_path / "a.xlsx"), Filters(**filters))
        return cells(tmp_path / "a.xlsx")

    return exported


def test_a_row_says_who_denied_what_and_who_carried_it(exported):
    [row] = exported(WIRE, verbs=["close"], unique=True)
    values = {heading: cell.value for heading, cell in row.items()}

    assert (
        values.items()
        >= {
            "Date": datetime(2026, 3, 3),
            "Speaker": "the ministry",
            "Implied": f"the ministry implies: {CLINICS.affirmative}",
            "Instead": "shorter hours",
            "Carried by": "Wire; Gazette; post.example",
            "Outlets": 3,
            "Sentence before": CLINICS.before,
            "Sentence after": CLINICS.after,
            "Focus tells": "when",
            "Implied confidence": 0.93,
            "section": "Health; Politics",
        }.items()
    )
    assert str(values["Sentence"]) == CLINICS.sentence
    assert [run.text for run in values["Sentence"] if run.font.b] == ["until 2028"]
    assert row["Link"].hyperlink.target == "https://wire.example.org/1"
    assert not {CLINICS.scope_text, CLINICS.open_reading} & set(map(str, values.values()))


@pytest.mark.parametrize("text", ["=1+1", "{=1}", "007", "http://a.example", "<r><t>a&</t></r>", " a\nb 🙂", "#N/A"])
def test_text_stays_text(exported, text):
    found = negation(f"⟦ARG0 {text}⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0", speaker=text)
    [row] = exported([article(found, title=text, url=f"javascript:{text}", meta={f"{text}.": text})])
    for heading in ("Speaker", "Headline", f"{text}."):
        assert (str(row[heading].value), row[heading].data_type, row[heading].hyperlink) == (text, "s", None)
    assert (str(row["Sentence"].value), row["Link"].hyperlink) == (found.sentence, None)


def test_what_excel_cannot_hold_does_not_spoil_the_file(exported):
    long = negation(f"⟦ARG0 {'🙂' * 40_000}⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0")
    control = negation("⟦ARG0 \x00\x1b\uffff⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0", sentence_start=1)
    url = f"https://example.org/{'x' * 3000}"
    first, second = exported([article(long, control, date="1851-09-18", url=url)])

    assert first["Sentence"].value.endswith("🙂…")
    assert len(first["Sentence"].value.encode("utf-16-le")) // 2 <= 32_767
    assert (first["Date"].value, first["Link"].value) == ("1851-09-18", url)
    assert str(second["Sentence"].value).endswith(" did not go.")


def test_a_field_that_only_late_rows_have_is_kept(exported, monkeypatch):
    monkeypatch.setattr("negfocus_storage.export.xlsx._PEEKED_ROWS", 1)
    rows = exported([article(BANK, meta={"desk": "City"}), article(BANK, meta={"desk": "Sport", "page": "7"})])
    assert [(row["desk"].value, row["Other fields"].value) for row in rows] == [("City", None), ("Sport", "page: 7")]


def test_no_rows_give_only_headings(exported):
    assert exported(NEWS, verbs=["fly"]) == []


def test_format_1_is_exported_to_s3(s3):
    assert write_export(str(ROOT / "tests/format-1"), "xlsx", f"{s3}/old.xlsx") == 110
    with fsspec.open(f"{s3}/old.xlsx") as file:
        assert len(cells(file)) == 110


def test_too_many_rows_are_refused_and_the_old_file_stays(exported, tmp_path, monkeypatch):
    monkeypatch.setitem(FORMATS, "xlsx", replace(FORMATS["xlsx"], most_rows=4))
    exported(NEWS, unique=True)
    with pytest.raises(NegfocusError, match="More than 4 negations match"):
        exported(NEWS)
    assert len(cells(tmp_path / "a.xlsx")) == 4
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.xlsx", "out"]


def test_another_formats_name_is_refused(tmp_path):
    with pytest.raises(NegfocusError, match=r"cannot end in \.csv: give \.xlsx"):
        write_export(write_dataset(tmp_path, NEWS), "xlsx", str(tmp_path / "a.csv"))
