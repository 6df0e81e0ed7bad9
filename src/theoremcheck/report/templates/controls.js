const all = (selector, root = document) => [...root.querySelectorAll(selector)];

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  const copied = navigator.clipboard?.writeText(code.textContent) ?? Promise.reject();
  button.textContent = await copied.then(() => "Copied", () => "Selected");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function save(button) {
  const href = button.closest("figure").querySelector("img").src;
  Object.assign(document.createElement("a"), { href, download: `${button.dataset.name}.svg` }).click();
}

function printAlone(button) {
  const chapter = button.closest(".chapter");
  chapter.classList.add("alone");
  addEventListener("afterprint", () => chapter.classList.remove("alone"), { once: true });
  print();
}

function unfold(summary) {
  const body = summary.nextElementSibling;
  if (body?.matches("noscript")) body.outerHTML = body.textContent;
}

const controls = { ".copy": copy, ".save": save, ".handout": printAlone, summary: unfold };
document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(controls)) if (target.matches(selector)) act(target);
});
addEventListener("beforeprint", () => all("img").forEach((image) => (image.loading = "eager")));
document.documentElement.classList.add("scripted");
