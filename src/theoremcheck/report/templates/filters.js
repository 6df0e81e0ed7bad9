const form = document.querySelector(".filters");
const found = document.getElementById("found");
const cards = all(".theorem").map((element) => ({ element, chapter: element.parentElement }));
const FIELDS = ["q", "verdict", "subject"];

function narrow(verdict, subject) {
  for (const each of all("main [data-subject], [data-only]")) {
    const { dataset } = each;
    if ("only" in dataset) each.hidden = dataset.only !== subject;
    else each.hidden = !!((subject && dataset.subject !== subject) || (verdict && dataset.verdict && dataset.verdict !== verdict));
  }
}

// A search lifts its cards out of their chapters, best first.
function filter() {
  const [query, verdict, subject] = FIELDS.map((name) => form.elements[name].value);
  const asked = words(query);
  narrow(verdict, subject);
  for (const card of cards) {
    card.score = asked.length ? relevance((card.index ??= indexed(card.element)), asked) : 1;
    card.element.hidden = !card.score || !card.element.querySelector(".result:not([hidden])");
  }
  const shown = cards.filter(({ element }) => !element.hidden);
  if (found.firstChild) for (const { element, chapter } of cards) chapter.append(element);
  if (asked.length) found.append(...shown.sort((a, b) => b.score - a.score).map(({ element }) => element));
  for (const chapter of all(".chapter")) chapter.hidden = !chapter.querySelector(".theorem:not([hidden])");
  const filtering = !!(asked.length || verdict || subject);
  for (const section of all(".overview")) section.hidden = filtering;
  for (const section of all(".cover, #subjects")) section.hidden = !!asked.length;
  for (const section of all("#findings")) section.hidden = !!asked.length || !section.querySelector(".finding:not([hidden])");
  document.body.classList.toggle("searching", !!asked.length);
  form.querySelector("output").textContent = filtering ? `${shown.length} of ${cards.length}` : "";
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
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(event, link.hash);
  if (event.target.matches("summary")) narrow(form.elements.verdict.value, form.elements.subject.value);
});
followAddress();
