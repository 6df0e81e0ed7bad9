const all = (selector, root = document) => [...root.querySelectorAll(selector)];

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  const copied = navigator.clipboard?.writeText(code.textContent) ?? Promise.reject();
  button.textContent = await copied.then(() => "Copied", () => "Selected");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

const imageOf = (button) => button.closest("figure").querySelector("img");
const save = (button) => download(imageOf(button).src, `${button.dataset.name}.svg`);

// A figure is laid out at 96 dots an inch, and a journal asks for 300.
async function savePng(button) {
  const image = Object.assign(new Image(), { src: imageOf(button).src });
  await image.decode();
  const [width, height] = [image.width, image.height].map((side) => (side * 300) / 96);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  download(canvas.toDataURL("image/png"), `${button.dataset.name}.png`);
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

const controls = { ".copy": copy, ".save": save, ".png": savePng, ".handout": printAlone, summary: unfold };
document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(controls)) if (target.matches(selector)) act(target);
});
addEventListener("beforeprint", () => {
  all("img").forEach((image) => (image.loading = "eager"));
  all(".case").forEach((details) => (details.open = true));
});
document.documentElement.classList.add("scripted");
