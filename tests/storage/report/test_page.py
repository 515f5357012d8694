import csv
import shutil

import fsspec
import pytest
from playwright.sync_api import expect, sync_playwright

from negfocus.errors import NegfocusError
from negfocus_storage.query.filters import Filters
from negfocus_storage.report.page import write_report
from tests.handmade import BANK, BRIDGE, CLINICS, NEWS, WIRE, article, negation, write_dataset

MARKUP = "\"'></script><img src=x onerror=alert(1)>{{7*7}}"
SHOWN = "#sentences li:visible"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report with no network, and fails on a script error or a request for anything else."""
    file, faults = tmp_path / "report.html", []

    def open_report(articles, rejects=(), filters=None, title=None, by=(), **options):
        write_report(write_dataset(tmp_path / "news", articles, rejects), str(file), filters, title, by)
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert faults == []


def test_the_page_shows_totals_charts_and_rejects(open_report):
    rejects = [
        {"source": "news/a.jsonl", "place": f"line {n}", "kind": "language", "reason": "French."} for n in (3, 4)
    ]
    page = open_report(NEWS, rejects)

    expect(page.locator("#totals dd")).to_have_text(["5", "5.0", "80%", "5", "1,000", "2"])
    expect(page.locator(".columns b")).to_have_text(["1.7", "10.0"])
    expect(page.locator("#time")).to_contain_text("Leaves out 1 article with no date.")
    expect(page.locator("#sources tr")).to_have_text(["b.jsonl 2 in 2 articles 10.0", "a.jsonl 3 in 3 articles 3.8"])
    expect(page.locator("#verb-bars tr")).to_have_text(["pay 2 40%", "reopen 2 40%", "sell 1 20%"])
    expect(page.locator("#rejects")).to_contain_text("language: 2 2 French. Such as a.jsonl, line 3")
    widths = [bar.bounding_box()["width"] for bar in page.locator("#verb-bars i").all()]
    assert widths[0] == pytest.approx(2 * widths[2], abs=1)


def test_a_sentence_is_marked_in_place_with_its_alternative_and_link(open_report):
    card = open_report(NEWS).locator("li", has_text="Bridge stays shut")

    assert card.locator(".sentence").text_content() == BRIDGE.sentence
    expect(card.locator("u, b, mark")).to_have_text(["The bridge will", "not", "reopen", "until May"])
    expect(card.locator("mark")).to_have_css("border-top-style", "solid")
    expect(card.locator("u").first).to_have_css("text-decoration-line", "underline")
    expect(card).to_contain_text(f"The sentence implies: {BRIDGE.affirmative}")
    expect(card).to_contain_text("Focus: when, 95% sure")
    expect(card.locator("a")).to_have_attribute("href", "https://www.example.org/bridge")


def test_the_page_leads_with_who_denied_what_and_who_carried_it(open_report):
    page = open_report(
        WIRE, filters=Filters(speakers=["ministry"], unique=True), viewport={"width": 375, "height": 667}
    )
    first, second = page.locator(SHOWN).all()

    expect(first.locator(".who")).to_have_text("The ministry Gazette 2026-03-04")
    expect(first.locator(".carried")).to_have_text("Carried by 2 outlets: Gazette, post.example")
    expect(first.locator(".sentence")).to_be_in_viewport()
    expect(second.locator(".context")).to_have_text([CLINICS.before, CLINICS.after])
    expect(second.locator(".implies")).to_have_text(
        f"the ministry implies: {CLINICS.affirmative} 93% sure of this reading"
    )
    expect(second.locator(".instead q")).to_have_text("shorter hours")
    assert "at some time" not in page.content()
    expect(page.locator("#outlet-bars tr")).to_have_text(["Gazette 2 100%", "post.example 2 100%", "Wire 1 50%"])
    page.locator("#outlet-bars a", has_text="Wire").click()
    expect(page.locator(f"{SHOWN} .sentence")).to_have_text([CLINICS.sentence])


def test_a_question_is_not_shown_as_a_denial(open_report):
    expect(open_report(WIRE).locator("li", has_text="Müller").locator(".mood")).to_have_text("a question")


def test_the_download_has_every_match_as_text(open_report):
    formula = negation('⟦ARG0 =SUM("1",\n2)⟧ will ⟦NEG not⟧ ⟦V close⟧ ⟦ARG1 clinics\x1b⟧.', "V")
    page = open_report([article(*[CLINICS] * 30, BANK, date="2026-03-01"), article(formula)])
    page.get_by_label("Search").fill('"close clinics"')
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()

    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbf")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        *rows, last = csv.DictReader(file)
    assert [row["Implied"] for row in rows] == [f"the ministry implies: {CLINICS.affirmative}"] * 30
    assert (rows[0]["Sentence before"], rows[0]["Focus"]) == (CLINICS.before, "until 2028")
    assert last["Sentence"] == """'=SUM("1",\n2) will not close clinics\\x1b."""


@pytest.mark.parametrize(("rows", "matches"), [(40, "40 of 40 match."), (41, "40 of 40 sampled match.")])
def test_the_page_says_when_it_is_a_sample(open_report, monkeypatch, rows, matches):
    monkeypatch.setattr("negfocus_storage.report.summary.SAMPLE_ROWS", 40)
    page = open_report([article(*[BANK] * rows)])
    expect(page.locator("#matches")).to_have_text(matches)
    expect(page.locator("#sample")).to_contain_text(["random sample: 40 of 41"] * (rows > 40))


def test_secrets_that_format_1_stored_stay_off_the_page(tmp_path):
    source = "https://me:hunter2@example.org/a.jsonl?token=hunter2"
    reject = {"source": source, "place": "line 1", "kind": "json", "reason": f"{source} is broken."}
    dataset = write_dataset(tmp_path, [article(BANK, source=source), article(BRIDGE)], [reject])
    write_report(dataset, str(tmp_path / "page.html"))
    assert "hunter2" not in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["r.pdf", "r.XLSX", "r.csv"])
def test_html_is_not_written_under_another_formats_name(tmp_path, name):
    with pytest.raises(NegfocusError, match=r"give \.html.*For a PDF"):
        write_report(write_dataset(tmp_path, NEWS), str(tmp_path / name))
    assert not (tmp_path / name).exists()


def test_search_and_filters_narrow_the_sentences(open_report):
    page = open_report(NEWS)

    page.get_by_label("Search").fill("CAFE didn't")
    expect(page.locator(f"{SHOWN} .sentence")).to_have_text([BANK.sentence])
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(SHOWN)).to_have_count(5)
    page.get_by_text("More filters").click()
    page.select_option("[name=role]", "what or whom")
    page.select_option("[name=confidence]", "0.8")
    expect(page.locator(f"{SHOWN} mark")).to_have_text(["coal"])
    page.locator("#kind-bars a", has_text="restricted").click()
    expect(page.locator(f"{SHOWN} mark")).to_have_text(["until May", "until May"])
    expect(page.locator("#matches")).to_have_text("2 of 5 match.")


@pytest.mark.parametrize(("scripts", "shown"), [(True, 20), (False, 30)])
def test_every_sentence_can_be_reached(open_report, scripts, shown):
    page = open_report([article(*[BRIDGE] * 30)], java_script_enabled=scripts)
    assert page.locator(SHOWN).count() == shown
    if scripts:
        page.get_by_role("button", name="Show more").click()
        expect(page.locator(SHOWN)).to_have_count(30)


@pytest.mark.parametrize("scripts", [True, False])
def test_markup_stays_text_and_only_web_addresses_are_links(open_report, scripts):
    texts = dict.fromkeys(("affirmative", "speaker", "instead", "before", "after"), MARKUP)
    marked = negation(f"⟦ARG0 {MARKUP}⟧ did ⟦NEG not⟧ ⟦V {MARKUP}⟧.", "ARG0", kind=MARKUP, **texts)
    links = ["HTTPS://example.org/" + MARKUP, "http://example.com/"]
    others = ["javascript:alert(1)//http://", " javascript:alert(1)", "data:text/html,x", "//example.org", "file:///x"]
    articles = [
        article(marked, title=MARKUP, source=MARKUP, url=url, meta={"outlet": MARKUP}) for url in links + others
    ]
    reject = dict.fromkeys(("source", "place", "kind", "reason"), MARKUP)
    page = open_report(articles, [reject], Filters(subject=MARKUP), MARKUP, ["outlet"], java_script_enabled=scripts)

    assert page.locator("li .sentence").all_text_contents() == [marked.sentence] * 7
    assert page.title() == page.locator("h1").text_content() == MARKUP
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert sorted(link.get_attribute("href") for link in page.locator("a:not([href^='#'])").all()) == links


@pytest.mark.parametrize("width", [320, 1000])
def test_nothing_scrolls_sideways(open_report, width):
    long = negation(
        f"⟦ARG0 {'W' * 300}⟧ did ⟦NEG not⟧ ⟦V {'w' * 90}⟧.", "ARG0", affirmative="W" * 300, speaker="W" * 300
    )
    dated = [article(BANK, date=f"2026-01-{day:02}") for day in range(1, 32)] * 3
    articles = [*dated, article(long, date="2026-01-31", title="W" * 300, source="W" * 300, words=2_000_000_000)]
    page = open_report(articles, viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_dataset_without_rows_gives_a_page(open_report):
    page = open_report([])
    expect(page.locator("#totals dd")).to_have_text(["0", "0", "0%", "0", "0", "0"])
    expect(page.locator("#time")).to_contain_text("No article has a date.")


def test_very_long_sentences_do_not_swell_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr("negfocus_storage.report.cards.PAGE_CHARACTERS", 1_000_000)
    long = negation(f"⟦ARG0 {'<' * 5000}⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0")
    out = tmp_path / "new" / "report.html"
    assert write_report(write_dataset(tmp_path, [article(*[long] * 100)]), str(out)) == (33, 100)
    assert "random sample: 33 of 100" in out.read_text(encoding="utf-8")


def test_a_report_is_read_from_and_written_to_s3(s3):
    write_report(write_dataset(f"{s3}/news", NEWS), f"{s3}/report.html")
    with fsspec.open(f"{s3}/report.html", "rt", encoding="utf-8") as page:
        assert page.read().count('"pieces":') == 5


def test_a_page_that_cannot_be_written_is_explained(tmp_path):
    with pytest.raises(NegfocusError, match="Cannot write --out"):
        write_report(write_dataset(tmp_path, NEWS), str(tmp_path))
