import shutil

import fsspec
import pytest
from playwright.sync_api import expect, sync_playwright

from negfocus.errors import NegfocusError
from negfocus_storage.query.filters import Filters
from negfocus_storage.report.page import write_report
from tests.handmade import BANK, BRIDGE, NEWS, article, negation, write_dataset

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

    def open_report(articles, rejects=(), filters=None, **options):
        write_report(write_dataset(tmp_path / "news", articles, rejects), str(file), filters)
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
    expect(card).to_contain_text(BRIDGE.affirmative)
    expect(card).to_contain_text("Confidence: 95%")
    expect(card.locator("a")).to_have_attribute("href", "https://www.example.org/bridge")


def test_search_and_filters_narrow_the_sentences(open_report):
    page = open_report(NEWS)

    page.get_by_label("Search").fill("CAFE didn't")
    expect(page.locator(f"{SHOWN} .sentence")).to_have_text([BANK.sentence])
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(SHOWN)).to_have_count(5)
    page.select_option("[name=role]", "ARG1")
    page.select_option("[name=confidence]", "0.8")
    expect(page.locator(f"{SHOWN} mark")).to_have_text(["coal"])
    page.locator("#kind-bars a", has_text="restricted").click()
    expect(page.locator(f"{SHOWN} mark")).to_have_text(["until May", "until May"])
    expect(page.locator("#matches")).to_have_text("2 of 5 match.")


@pytest.mark.parametrize(("scripts", "shown"), [(True, 25), (False, 30)])
def test_every_sentence_can_be_reached(open_report, scripts, shown):
    page = open_report([article(*[BRIDGE] * 30)], java_script_enabled=scripts)
    assert page.locator(SHOWN).count() == shown
    if scripts:
        page.get_by_role("button", name="Show more").click()
        expect(page.locator(SHOWN)).to_have_count(30)


def test_markup_stays_text_and_only_web_addresses_are_links(open_report):
    marked = negation(f"⟦ARG0 {MARKUP}⟧ did ⟦NEG not⟧ ⟦V {MARKUP}⟧.", "ARG0", affirmative=MARKUP, kind=MARKUP)
    links = ["HTTPS://example.org/" + MARKUP, "http://example.com/"]
    others = ["javascript:alert(1)//http://", " javascript:alert(1)", "data:text/html,x", "//example.org", "file:///x"]
    articles = [article(marked, title=MARKUP, source=MARKUP, url=url) for url in links + others]
    reject = dict.fromkeys(("source", "place", "kind", "reason"), MARKUP)
    page = open_report(articles, [reject], Filters(subject=MARKUP))

    expect(page.locator("li .sentence")).to_have_text([marked.sentence] * 7)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert sorted(link.get_attribute("href") for link in page.locator("a:not([href^='#'])").all()) == links


@pytest.mark.parametrize("width", [320, 1000])
def test_nothing_scrolls_sideways(open_report, width):
    long = negation(f"⟦ARG0 {'W' * 300}⟧ did ⟦NEG not⟧ ⟦V {'w' * 90}⟧.", "ARG0", affirmative="W" * 300)
    dated = [article(BANK, date=f"2026-01-{day:02}") for day in range(1, 32)] * 3
    articles = [*dated, article(long, date="2026-01-31", title="W" * 300, source="W" * 300, words=2_000_000_000)]
    page = open_report(articles, viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_dataset_without_rows_gives_a_page(open_report):
    page = open_report([])
    expect(page.locator("#totals dd")).to_have_text(["0", "0", "0%", "0", "0", "0"])
    expect(page.locator("#time")).to_contain_text("No article has a date.")


def test_very_long_sentences_do_not_swell_the_page(tmp_path):
    long = negation(f"⟦ARG0 {'<' * 5000}⟧ did ⟦NEG not⟧ ⟦V go⟧.", "ARG0")
    write_report(write_dataset(tmp_path, [article(*[long] * 400)]), str(tmp_path / "new" / "report.html"))
    assert 3e6 < (tmp_path / "new" / "report.html").stat().st_size < 5e6


def test_a_report_is_read_from_and_written_to_s3(s3):
    write_report(write_dataset(f"{s3}/news", NEWS), f"{s3}/report.html")
    with fsspec.open(f"{s3}/report.html", "rt", encoding="utf-8") as page:
        assert page.read().count("<li data-role") == 5


def test_a_page_that_cannot_be_written_is_explained(tmp_path):
    with pytest.raises(NegfocusError, match=r"cannot be written.*--out"):
        write_report(write_dataset(tmp_path, NEWS), str(tmp_path))
