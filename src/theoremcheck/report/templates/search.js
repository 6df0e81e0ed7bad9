const GREEK = { λ: "lambda", σ: "sigma", τ: "tau", η: "eta", κ: "kappa", χ: "chi", ρ: "rho", "′": "'", "’": "'" };
const IDLE_WORDS = new Set("a an and does for how in is of on the theorem to what when why with".split(" "));
// What it is worth to find a word in each part of a card.
const WORTH = { names: 8, id: 6, title: 5, chapter: 4, text: 1 };

// Accents, dashes, plurals and American spellings make no difference.
function words(text) {
  const plain = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/./g, (c) => GREEK[c] ?? c);
  return (plain.replace(/'s\b/g, "").match(/[\p{L}\p{N}]+'?(\(0\))?/gu) ?? [])
    .filter((word) => !IDLE_WORDS.has(word))
    .map((word) => word.replace(/iz(?=[aei])/, "is").replace(/(?<=...)s$/, "").replace(/center/, "centre"));
}

// "Trade-off" is found by "tradeoff" too.
const joined = (text) => words((text.match(/\p{L}+(-\p{L}+)+/gu) ?? []).join(" ").replaceAll("-", ""));
const spelled = (text) => ` ${[...words(text), "|", ...joined(text)].join(" ")} `;

function indexed(card) {
  const text = (selector) => all(selector, card).map((part) => part.alt ?? part.textContent).join(" ");
  const names = card.dataset.names.split("|").map((name) => words(name).join(" "));
  const parts = {
    names: card.dataset.names,
    id: card.id,
    title: text(".title"),
    chapter: card.closest(".chapter").dataset.title,
    text: text(".known, .formula, .hypotheses, .text, .caveat, figcaption, tbody th"),
  };
  const index = Object.fromEntries(Object.entries(parts).map(([part, each]) => [part, spelled(each)]));
  return { ...index, exactly: [...names, words(card.id).join(" ")], headline: "headline" in card.dataset };
}

// Zero unless every word begins a word of the card.
function relevance(index, asked) {
  const worth = (text) => Math.max(...Object.keys(WORTH).map((part) => WORTH[part] * index[part].includes(text)));
  const scores = asked.map((word) => worth(` ${word}`) + worth(` ${word} `));
  if (!scores.every(Boolean)) return 0;
  const phrase = asked.join(" ");
  const named = index.exactly.includes(phrase);
  return scores.reduce((a, b) => a + b) + 2 * worth(` ${phrase}`) + 40 * named + 3 * index.headline;
}
