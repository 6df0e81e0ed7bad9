const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const form = document.querySelector(".filters");
const theorems = all(".theorem").map((element) => ({
  element,
  results: all(".result", element),
  text: all("header, .statement, .text, .caveat, figcaption, tbody th", element)
    .map((part) => part.textContent)
    .join(" ")
    .toLowerCase(),
}));

function filter() {
  const words = form.elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const verdict = form.elements.verdict.value;
  const subject = form.elements.subject.value;
  for (const { element, results, text } of theorems) {
    for (const row of results) {
      const { dataset } = row;
      row.hidden = !!((verdict && dataset.verdict !== verdict) || (subject && dataset.subject !== subject));
    }
    element.hidden = results.every((row) => row.hidden) || !words.every((word) => text.includes(word));
  }
  for (const chapter of all(".chapter")) chapter.hidden = !chapter.querySelector(".theorem:not([hidden])");
  const filtering = !!(words.length || verdict || subject);
  for (const section of all(".overview")) section.hidden = filtering;
  const shown = theorems.filter(({ element }) => !element.hidden).length;
  form.querySelector("output").textContent = filtering ? `${shown} of ${theorems.length}` : "";
}

// A link must lead somewhere, even if a filter has hidden its target.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.closest("[hidden]")) {
    form.reset();
    filter();
    target.scrollIntoView();
  }
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

form.addEventListener("input", () => {
  filter();
  const main = form.parentElement;
  if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));
document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copy(target);
  if (target.closest("a")) reveal(target.closest("a").hash);
});
for (const control of [form, ...all(".copy")]) control.hidden = false;
