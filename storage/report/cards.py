"""The negations that a page holds. Its script makes a card of each that is on show."""

import datetime
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from negfocus.display import glossary
from negfocus_storage.query.formats import without_controls
from negfocus_storage.query.marking import marked, web_link
from negfocus_storage.urls import public_name

Card = dict[str, Any]

PAGE_CHARACTERS = 40_000_000  # twice what the most rows of ordinary news take
_CONTEXT_CHARACTERS = 600


def cards_of(sample: Iterable[dict[str, Any]]) -> list[Card]:
    """As many of the sample as the page has room for: the newest article first, and each in reading order."""
    room, kept = PAGE_CHARACTERS, []
    for row in sample:
        card = _card(row)
        if (size := len(_json(card))) <= room:
            room -= size
            age = datetime.date.max - (row["published"] or datetime.date.min)
            kept.append(((age, row["document_key"] or "", row["sentence_start"], row["verb_start"]), card))
    return [card for _, card in sorted(kept, key=lambda placed: placed[0])]


def as_json(cards: list[Card]) -> Markup:
    return Markup("[{}]".format(",\n".join(map(_json, cards))))


def count_carriers(cards: list[Card], folded: bool) -> dict[str, int]:
    """How many of the negations each outlet carried, the most first. Unless copies are folded, each has a card."""
    outlets = (card["carriers"] if folded else [card.get("outlet")] for card in cards)
    return dict(Counter(outlet for names in outlets for outlet in names if outlet).most_common())


def _card(row: dict[str, Any]) -> Card:
    """`open_reading` is left out: it is a template, and beside a sentence it would pass for something implied."""
    before, after = row["before"] or "", row["after"] or ""
    texts = {
        "date": row["published"] and row["published"].isoformat(),
        "title": row["title"],
        "link": web_link(row),
        "file": None if row["title"] or web_link(row) else public_name(row["source"] or "").rpartition("/")[2],
        "before": before if len(before) <= _CONTEXT_CHARACTERS else f"…{before[-_CONTEXT_CHARACTERS:]}",
        "after": after if len(after) <= _CONTEXT_CHARACTERS else f"{after[:_CONTEXT_CHARACTERS]}…",
        "verb": row["verb_lemma"],
        "role": glossary.role_meaning(row["focus_role"]),
        "kind": row["affirmative_kind"] or "none",
    }
    texts |= {name: row[name] for name in ("speaker", "outlet", "affirmative", "instead", "mood", "cue_kind")}
    card: Card = {name: without_controls(text) for name, text in texts.items() if text}
    if row["affirmative"] and row["affirmative_confidence"] is not None:
        card["likely"] = round(row["affirmative_confidence"], 2)
    return card | {
        "pieces": [[without_controls(p.text), "c" * p.cue + "f" * p.focus + "s" * p.scope] for p in marked(row)],
        "confidence": int(1000 * row["focus_confidence"]) / 1000,
        "carriers": list(map(without_controls, row["carried_by"])),
        "copies": row["copies"],
    }


def _json(card: Card) -> str:
    """Without <, no text can end the element that holds it."""
    return json.dumps(card, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
