const GREEK = { λ: " lambda ", σ: " sigma ", τ: " tau ", η: " eta ", κ: " kappa ", χ: " chi ", ρ: " rho ", "′": "'", "’": "'" };
const IDLE_WORDS = new Set(VOCABULARY.idle.split(" "));
// What it is worth to find a word in each part of a card.
const WORTH = { names: 4, questions: 4, id: 1.5, title: 3, chapter: 1.5, text: 1, aside: 0.4 };
// A word that only means much the same as the one asked for counts for this share of it.
const RELATED = 0.7;
const PHRASE = 1.5;

// Endings, and the difference between British and American spelling, are cut off.
function stem(word) {
  const plain = word.replace(/([iy])z(?=[aei])/, "$1s").replace(/^cent(e?r)/, "centr").replace(/(?<=...)our/, "or");
  if (plain.length < 4 || /\d/.test(plain)) return plain;
  return plain
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=....is)(ation|ed|ing|er|e)$/, "")
    .replace(/(?<=...)(ation|ator|ately|ated|ating|ate|ility|ing|edness|ed|ly|ence|ency|ent|age|ity|ion|er|e)$/, "")
    .replace(/(?<=..)(.)\1$/, "$1");
}

function words(text) {
  const plain = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/./g, (c) => GREEK[c] ?? c);
  return (plain.replace(/'s\b|n't\b/g, "").match(/\d+\.\d+|[\p{L}\p{N}]+'?(\(0\))?/gu) ?? [])
    .filter((word) => !IDLE_WORDS.has(word))
    .map(stem);
}

// "Trade-off" is found by "tradeoff" too.
const joined = (text) => words((text.match(/\p{L}+(-\p{L}+)+/gu) ?? []).join(" ").replaceAll("-", ""));
const phrase = (text) => words(text).join(" ");
const spelled = (text) => ` ${[phrase(text), "|", ...joined(text)].join(" ")} `;
const IDEAS = VOCABULARY.ideas.map((line) => line.split(">").map((side) => side.split(",").map(phrase).filter(Boolean)));

function indexed(card) {
  const text = (selector) => all(selector, card).map((part) => part.alt ?? part.textContent).join(" | ");
  const parts = {
    names: card.dataset.names ?? card.dataset.subject,
    questions: card.dataset.questions ?? "",
    id: card.id,
    title: text(".title, .cause"),
    chapter: card.closest(".chapter")?.dataset.title ?? "",
    text: text(card.matches(".finding") ? "h3, p" : ".text, .caveat, .hypotheses"),
    aside: text(".known, .formula, figcaption, tbody th"),
  };
  const index = Object.fromEntries(Object.entries(parts).map(([part, each]) => [part, spelled(each)]));
  const exactly = [...parts.names.split("|"), card.id, text(".number")].map(phrase);
  return { ...index, exactly, headline: "headline" in card.dataset };
}

// The words of a phrase may come in any order, with one other among them.
function holds(asked, way) {
  const wanted = way.split(" ");
  return asked.some((_, start) => wanted.every((word) => asked.slice(start, start + wanted.length + 1).includes(word)));
}

// Each thing that is asked for, as the ways to say it and what each way counts for.
function demands(asked) {
  const found = asked.map((word) => new Map([[` ${word} `, 1], ...(word.length > 3 ? [[` ${word}`, 0.5]] : [])]));
  const pairs = asked.slice(1).map((word, place) => new Map([[` ${asked[place]} ${word} `, 0.5]]));
  const explained = new Set();
  for (const [ways, meant = ways] of IDEAS) {
    const said = ways.filter((way) => holds(asked, way)).sort((a, b) => b.length - a.length)[0];
    if (!said) continue;
    const places = said.split(" ").map((word) => asked.indexOf(word));
    // A phrase says more than its words do apart, so it is a demand of its own.
    const demand = places.length > 1 ? new Map() : found[places[0]];
    for (const way of meant) demand.set(` ${way} `, Math.max(demand.get(` ${way} `) ?? 0, places.length > 1 ? PHRASE : meant === ways ? RELATED : 1));
    if (places.length > 1) pairs.push(demand);
    if (places.length > 1 && meant !== ways) places.forEach((place) => explained.add(found[place]));
  }
  for (const demand of explained) demand.forEach((share, way) => demand.set(way, share * RELATED));
  return [...found, ...pairs];
}

// A rare word counts for more than a common one, and no card needs to hold them all.
function relevances(indexes, asked) {
  const scores = indexes.map(() => 0);
  for (const demand of demands(asked)) {
    const best = indexes.map(() => 0);
    for (const [way, share] of demand) {
      const worth = indexes.map((index) => Object.keys(WORTH).reduce((sum, part) => sum + WORTH[part] * index[part].includes(way), 0));
      const rarity = Math.log(1 + indexes.length / worth.reduce((sum, each) => sum + Math.min(each / 2, 1), 1));
      worth.forEach((each, place) => (best[place] = Math.max(best[place], (share * rarity * each) / (each + 3))));
    }
    best.forEach((each, place) => (scores[place] += each));
  }
  // A card that is asked for by its name or number leads, and does not crowd out the rest.
  const lead = Math.max(1, ...scores);
  return indexes.map((index, place) => {
    const score = scores[place] * (index.headline ? 1.05 : 1);
    return index.exactly.includes(asked.join(" ")) ? 1.1 * lead + score / 4 : score;
  });
}
