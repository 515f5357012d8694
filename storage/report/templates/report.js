// Searches the page's negations, shows a card for each of the first matches, and saves all the matches as CSV.
"use strict";
const PAGE = 20;
const MOST_OPTIONS = 300;
const MOST_PRINTED = 500;
const MOST_CARRIERS = 6;
const MARKS = [["c", "b", "nf-cue"], ["f", "mark", "nf-focus"], ["s", "u", "nf-scope"]];
const UNASSERTED = { question: "a question", conditional: "a condition", imperative: "a request or order" };

const find = (selector) => document.querySelector(selector);
const form = find("#sentences form");
const list = find("#cards");
const cards = JSON.parse(find("#data").textContent);
const isSample = cards.length < Number(form.dataset.total);
let matches = cards;

const count = new Intl.NumberFormat("en").format;
const percent = (share) => `${Math.round(100 * share)}%`;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const textOf = (card, mark = "") => card.pieces.filter(([, marks]) => marks.includes(mark)).map(([text]) => text).join("");
const implies = (card) => `${card.speaker ?? "The sentence"} implies:`;
// So that "didn't" finds "didn’t", and "cafe" finds "café".
const fold = (text) =>
  text.normalize("NFKD").replace(/[\p{M}\u00ad]/gu, "").replace(/[‘’]/g, "'").replace(/\s+/g, " ").toLowerCase();

// Unless wire copies are folded, each outlet's copy has a card of its own.
const valuesOf = (card, field) => (field === "outlet" && "folded" in form.dataset ? card.carriers : [card[field] ?? ""]);

function carried({ carriers, copies }) {
  if (carriers.length < 2) return copies > 1 ? `In ${count(copies)} articles` : "";
  const rest = carriers.length - MOST_CARRIERS;
  const names = carriers.slice(0, MOST_CARRIERS).join(", ") + (rest > 0 ? ` and ${count(rest)} more` : "");
  return `Carried by ${count(carriers.length)} outlets: ${names}`;
}

function draw(card) {
  const fields = {
    ...card,
    label: shorten(card.title ?? card.link ?? card.file ?? "", 140),
    unlinked: !card.link,
    unasserted: UNASSERTED[card.mood],
    implies: implies(card),
    likelihood: "likely" in card && `${percent(card.likely)} sure of this reading`,
    carried: carried(card),
    focus: `Focus: ${card.role}, ${percent(card.confidence)} sure`,
  };
  const item = find("#card").content.firstElementChild.cloneNode(true);
  for (const part of item.querySelectorAll("[data-if]")) if (!fields[part.dataset.if]) part.remove();
  for (const part of item.querySelectorAll("[data-text]")) part.textContent = fields[part.dataset.text];
  item.querySelector("a")?.setAttribute("href", card.link);
  item.querySelector(".sentence").append(
    ...card.pieces.map(([text, marks]) => {
      const [, tag, className] = MARKS.find(([mark]) => marks.includes(mark)) ?? [];
      return tag ? Object.assign(document.createElement(tag), { className, textContent: text }) : text;
    }),
  );
  return item;
}

function showMore(number) {
  list.append(...matches.slice(list.children.length, list.children.length + number).map(draw));
  find("#more").hidden = list.children.length === matches.length;
}

function searched(card) {
  const { speaker, title, affirmative, instead, carriers } = card;
  return (card.searched ??= [textOf(card), speaker, title, affirmative, instead, ...carriers].filter(Boolean).map(fold).join("\n"));
}

function search() {
  const { words, confidence, ...chosen } = Object.fromEntries(new FormData(form));
  const terms = [...fold(words).matchAll(/["“]([^"”]*)["”]?|(\S+?)\*?(?!\S)/g)].map(([, phrase, word]) => phrase ?? word);
  const wanted = Object.entries(chosen).filter(([, value]) => value);
  matches = cards.filter(
    (card) =>
      card.confidence >= Number(confidence) &&
      wanted.every(([field, value]) => valuesOf(card, field).some((own) => own.toLowerCase() === value)) &&
      terms.every((term) => searched(card).includes(term)),
  );
  find("#matches").textContent = `${count(matches.length)} of ${count(cards.length)}${isSample ? " sampled" : ""} match.`;
  find("#download").disabled = !matches.length;
  list.replaceChildren();
  showMore(PAGE);
}

function addOptions(select) {
  const found = new Map();
  for (const name of cards.flatMap((card) => valuesOf(card, select.name)).filter(Boolean)) {
    const key = name.toLowerCase();
    if (!found.has(key)) found.set(key, { key, name, number: 0 });
    found.get(key).number += 1;
  }
  const commonest = [...found.values()].sort((a, b) => b.number - a.number).slice(0, MOST_OPTIONS);
  for (const { key, name, number } of commonest) select.add(new Option(`${shorten(name, 60)} (${count(number)})`, key));
  select.parentElement.hidden = !commonest.length;
}

function download() {
  const columns = {
    Date: (card) => card.date,
    Speaker: (card) => card.speaker,
    Sentence: (card) => textOf(card),
    Focus: (card) => textOf(card, "f"),
    Implied: (card) => card.affirmative && `${implies(card)} ${card.affirmative}`,
    Instead: (card) => card.instead,
    Outlet: (card) => card.outlet,
    "Carried by": (card) => card.carriers.join("; "),
    Headline: (card) => card.title,
    Link: (card) => card.link,
    "Sentence before": (card) => card.before,
    "Sentence after": (card) => card.after,
    Mood: (card) => card.mood,
  };
  // The apostrophe keeps a spreadsheet from running the text, and the byte order mark tells Excel that it is UTF-8.
  const cell = (text = "") => `"${text.replace(/^(?=[\t\r]|\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
  const rows = [Object.keys(columns), ...matches.map((card) => Object.values(columns).map((value) => value(card)))];
  const file = new Blob(["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" });
  const name = isSample ? "negations-sample.csv" : "negations.csv";
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

form.querySelectorAll("select:not([name=confidence])").forEach(addOptions);
form.addEventListener("input", search);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(search)); // the fields are cleared after this event
find("#more").addEventListener("click", () => showMore(5 * PAGE));
find("#download").addEventListener("click", download);
for (const link of document.querySelectorAll("a[data-field]")) {
  link.addEventListener("click", () => {
    const select = form.elements[link.dataset.field];
    const key = link.dataset.value.toLowerCase();
    form.reset();
    if (![...select.options].some((option) => option.value === key)) select.add(new Option(link.dataset.value, key));
    select.value = key;
    select.closest("details")?.setAttribute("open", "");
  });
}
// Paper has no button for more. A browser takes minutes to lay out many thousands of cards.
addEventListener("beforeprint", () => {
  showMore(Math.max(MOST_PRINTED - list.children.length, 0));
  find("#printed").textContent = `${count(list.children.length)} of ${count(cards.length)} are printed.`;
});
form.hidden = false;
search();
