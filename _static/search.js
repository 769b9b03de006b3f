// Search by passage, in the index that tools/book/search.py writes.
const MOST_RESULTS = 40;
const LONGEST_CODE_EXCERPT = 160;
const WORTH = { h1: 8, h2: 6, h3: 6, defining: 5, dt: 4, p: 2, figure: 1.5, tr: 1 }; // code has 0
const ASKING = ["how", "what", "why", "when", "do", "does", "i"];
const FORMULA = /(\\\(.*?\\\)|\\\[.*?\\\])/s;

// Each word of the query matches the words that begin with its stem.
function stemsOf(query) {
  const stemmer = new Stemmer();
  const words = query.toLowerCase().replace(/\b(tb|trendbook)\./g, "").split(/[\s"“”,?–-]+/);
  const telling = words.filter((word) => word && ![...stopwords, ...ASKING].includes(word));
  return (telling.length ? telling : words.filter(Boolean)).map((word) => {
    const stem = /^[a-z]+$/.test(word) ? stemmer.stemWord(word) : word.replace(/\(\)$/, "");
    const shared = word.startsWith(stem) ? stem : stem.slice(0, -1); // "penalty" gives "penalti"
    return shared.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  });
}

const starting = (pattern) => new RegExp(`(?<![a-z0-9])(?:${pattern})[a-z]*`, "gi");

function mark(element, stems) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((text) => !text.parentElement.closest(".math, .answer"))) {
    for (const found of [...text.data.matchAll(starting(stems.join("|")))].reverse()) {
      const range = new Range();
      range.setStart(text, found.index);
      range.setEnd(text, found.index + found[0].length);
      range.surroundContents(document.createElement("mark"));
    }
  }
}

// The best passage of each section that has every word.
function rank(passages, stems) {
  const phrase = stems.join("[a-z]*[\\s–-]+(?:of )?"), sections = new Map();
  for (const [address, chapter, section, kind, text] of passages) {
    const words = text.split(FORMULA).filter((_, n) => n % 2 === 0).join(" ");
    const held = stems.filter((stem) => starting(stem).test(words));
    let score = 10 * held.length / stems.length + (WORTH[kind] ?? 0);
    if (starting(phrase).test(words)) score += 10;
    if (kind === "dt" && new RegExp(`(^|\\.)${phrase}[a-z]*$`, "i").test(section)) score += 10;
    const best = sections.get(chapter + section) ?? { score: -1, held: new Set() };
    held.forEach((stem) => best.held.add(stem));
    if (held.length && score > best.score) Object.assign(best, { score, address, chapter, section, kind, text });
    sections.set(chapter + section, best);
  }
  const complete = [...sections.values()].filter((best) => best.held.size === new Set(stems).size);
  return complete.sort((a, b) => b.score - a.score);
}

function listItem({ address, chapter, section, kind, text }, stems, query) {
  const item = document.createElement("li");
  const [link, excerpt] = ["a", "p"].map((tag) => item.appendChild(document.createElement(tag)));
  link.href = address.replace("#", `?found=${encodeURIComponent(query)}#`);
  link.textContent = chapter === section ? chapter : `${chapter} › ${section}`;
  if (kind === "div") {
    const start = Math.max(text.search(starting(stems.join("|"))) - LONGEST_CODE_EXCERPT / 2, 0);
    excerpt.appendChild(document.createElement("code")).textContent =
      `… ${text.slice(start, start + LONGEST_CODE_EXCERPT)} …`;
  } else if (text !== section) {
    text.split(FORMULA).forEach((textContent, n) => excerpt.append(
      Object.assign(document.createElement("span"), { textContent, className: n % 2 ? "math" : "" })));
  }
  mark(item, stems);
  return item;
}

async function showResults(passages) {
  const query = new URLSearchParams(location.search).get("q"), stems = stemsOf(query);
  const found = stems.length ? rank(passages, stems) : [];
  const [summary, list] = ["p", "ul"].map((tag) => document.createElement(tag));
  summary.textContent = `Sections with “${query}”: ${found.length || "none"}.`;
  if (found.length > MOST_RESULTS) summary.append(` Here are the best ${MOST_RESULTS}.`);
  list.append(...found.slice(0, MOST_RESULTS).map((best) => listItem(best, stems, query)));
  document.getElementById("search-results").append(summary, list);
  window.MathJax = { startup: { elements: ["#search-results .math"] } };
  if (list.querySelector(".math")) await loadScript("_static/mathjax/tex-chtml.js");
}

document.addEventListener("DOMContentLoaded", async () => {
  const asked = new URLSearchParams(location.search);
  const passage = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (asked.get("q") && document.querySelector(".bd-search-container")) {
    document.querySelectorAll("input[name=q]").forEach((box) => { box.value = asked.get("q"); });
    loadScript("passages.js");
  } else if (asked.get("found") && passage) {
    mark(passage, stemsOf(asked.get("found")));
    // Pictures and formulas above the passage push it down as they arrive.
    await new Promise((resolve) => window.addEventListener("load", resolve));
    await window.MathJax?.startup?.promise;
    passage.closest("details")?.setAttribute("open", "");
    passage.scrollIntoView({ behavior: "instant" });
  }
});
