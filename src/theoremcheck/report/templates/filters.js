const form = document.querySelector(".filters");
const found = document.getElementById("found");
const cards = all(".theorem").map((element) => ({ element, chapter: element.parentElement }));
const findings = all(".finding").map((element) => ({ element }));
// A card that fits this much worse than the best is no answer.
const LEAST_SHARE = 0.25;
const FIELDS = ["q", "verdict", "subject"];

function narrow(verdict, subject) {
  for (const each of all("main [data-subject], .cover [data-subject], [data-only]")) {
    const { dataset } = each;
    if ("only" in dataset) each.hidden = dataset.only !== subject;
    else each.hidden = !!((subject && dataset.subject !== subject) || (verdict && dataset.verdict && dataset.verdict !== verdict));
  }
}

function score(items, asked) {
  const scores = relevances(items.map((item) => (item.index ??= indexed(item.element))), asked);
  const least = LEAST_SHARE * Math.max(...scores);
  items.forEach((item, place) => (item.score = scores[place] > least ? scores[place] : 0));
}

// A search lifts its cards out of their chapters, best first. A subject's name picks that subject.
function filter() {
  const [query, verdict, chosen] = FIELDS.map((name) => form.elements[name].value);
  const names = all("option", form.elements.subject).map((option) => option.value);
  const named = names.length > 2 && names.find((name) => name && name.toLowerCase() === query.trim().toLowerCase());
  const [subject, asked] = named ? [named, []] : [chosen, words(query)];
  narrow(verdict, subject);
  for (const items of asked.length ? [cards, findings] : []) score(items, asked);
  for (const card of cards) card.element.hidden = !!(asked.length && !card.score) || !card.element.querySelector(".result:not([hidden])");
  for (const finding of findings) finding.element.hidden ||= !!(asked.length && !finding.score);
  const shown = cards.filter(({ element }) => !element.hidden);
  if (found.firstChild) for (const { element, chapter } of cards) chapter.append(element);
  if (asked.length) found.append(...shown.sort((a, b) => b.score - a.score).map(({ element }) => element));
  for (const chapter of all(".chapter")) chapter.hidden = !chapter.querySelector(".theorem:not([hidden])");
  const filtering = !!(asked.length || verdict || subject);
  const faults = findings.some(({ element }) => !element.hidden);
  for (const section of all(".overview")) section.hidden = filtering;
  for (const section of all(".cover, #subjects")) section.hidden = !!asked.length;
  for (const section of all("#findings")) section.hidden = !faults;
  document.getElementById("nothing").hidden = faults || !!shown.length;
  document.body.classList.toggle("searching", !!asked.length);
  form.querySelector("output").textContent = filtering ? `${shown.length} of ${cards.length}` : "";
}

function goToFirst(event) {
  if (event.key !== "Enter") return;
  const first = all(".finding, .theorem").find((element) => !element.closest("[hidden]"));
  first?.setAttribute("tabindex", "-1");
  first?.focus();
}

function address(hash = "") {
  const chosen = FIELDS.map((name) => [name, form.elements[name].value]).filter(([, value]) => value);
  return `${location.pathname}${chosen.length ? `?${new URLSearchParams(chosen)}` : ""}${hash}`;
}

function followAddress() {
  const given = new URLSearchParams(location.search);
  const before = address();
  for (const name of FIELDS) form.elements[name].value = given.get(name) ?? "";
  if (location.search || address() !== before) filter();
}

// A link must lead somewhere, even if a filter has hidden its target. Back then restores the filter.
function reveal(event, hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.closest("[hidden]")) return;
  event.preventDefault();
  form.reset();
  history.pushState(null, "", address(hash));
  filter();
  target.scrollIntoView();
}

form.addEventListener("input", () => {
  history.replaceState(null, "", address());
  filter();
  scrollTo(0, 0);
});
form.elements.q.addEventListener("keydown", goToFirst);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(event, link.hash);
  if (event.target.matches("summary")) narrow(form.elements.verdict.value, form.elements.subject.value);
});
followAddress();
