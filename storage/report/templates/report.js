// Filters the sentences. They are in the page already, so it can be read without this script.
"use strict";
const PAGE = 25;
const form = document.querySelector("#sentences form");
const more = document.querySelector("#more");

// So that "didn't" finds "didn’t", and "cafe" finds "café".
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();
const cards = [...document.querySelectorAll("#sentences li")].map((element) => ({
  element,
  text: fold([...element.querySelectorAll(".text")].map((part) => part.textContent).join(" ")),
  ...element.dataset,
}));
let shown = PAGE;

function update() {
  const wanted = Object.fromEntries(new FormData(form));
  const words = fold(wanted.words).split(/\s+/);
  let matches = 0;
  for (const card of cards) {
    const isMatch =
      ["role", "verb", "kind"].every((field) => !wanted[field] || card[field] === wanted[field]) &&
      Number(card.confidence) >= Number(wanted.confidence) &&
      words.every((word) => card.text.includes(word));
    if (isMatch) matches += 1;
    card.element.hidden = !isMatch || matches > shown;
  }
  more.hidden = matches <= shown;
  document.querySelector("#matches").textContent =
    `${matches.toLocaleString("en")} of ${cards.length.toLocaleString("en")} match.`;
}

function restart() {
  shown = PAGE;
  update();
}

form.addEventListener("input", restart);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(restart)); // the fields are cleared after this event
more.addEventListener("click", () => {
  shown += 4 * PAGE;
  update();
});
for (const link of document.querySelectorAll("a[data-field]")) {
  link.addEventListener("click", () => {
    form.reset();
    form.elements[link.dataset.field].value = link.dataset.value;
    restart();
  });
}
form.hidden = false;
update();
