"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const hideNames = one("#hide-names");
const COLOURS = 6;
// One mistake can fail many cases.
const MAX_WRONG_ANSWERS = 4;
// Places in `data.pairs` and in that pair's passages, or -1.
let pairShown = -1;
let passageShown = -1;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// The overview

function filterLeads() {
  const cluster = one("#clusters [aria-pressed=true]")?.dataset.members.split(" ");
  const wanted = one("#search")?.value.trim().toLowerCase() ?? "";
  for (const row of all("#leads tbody tr")) {
    const names = all(hideNames.checked ? ".unnamed" : ".named", row);
    const found = names.some((name) => name.textContent.toLowerCase().includes(wanted));
    row.hidden = !found || (cluster && !cluster.includes(row.dataset.sides.split(" ")[0]));
  }
}

one("#search")?.addEventListener("input", filterLeads);
for (const button of all("#clusters button")) {
  button.addEventListener("click", () => {
    const press = button.getAttribute("aria-pressed") !== "true";
    for (const each of all("#clusters button")) each.setAttribute("aria-pressed", press && each === button);
    filterLeads();
  });
}

// One pair

// Students sign their work in comments, and sometimes in strings and names.
function conceal(code, pair) {
  const words = pair.sides.flatMap((place) => data.sets[place].names)
    .flatMap((name) => name.match(/[\p{L}\p{N}]{3,}/gu) ?? []);
  const signature = new RegExp(`(?<!\\p{L})(${words.join("|") || "$^"})(?!\\p{L})`, "giu");
  for (const comment of all(".com", code)) comment.textContent = "…";
  const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(signature, "▒▒▒");
}

function mark(rows, excerpt, number) {
  const [first, last] = [excerpt.lines[0], excerpt.lines.at(-1)];
  const matched = new Set(excerpt.lines);
  for (let line = first; line <= last; line++) {
    const row = rows[line - 1];
    // Braces and blank lines between two matches are coloured too. Inserted code is not.
    const isFiller = row && matched.has(line - 1) && !/[\p{L}\p{N}]/u.test(row.textContent);
    if (!row || !(matched.has(line) || isFiller)) continue;
    matched.add(line);
    row.classList.add(`in-${number}`);
    if ("passage" in row.dataset) continue;
    row.dataset.passage = number;
    row.classList.add(`colour-${number % COLOURS}`);
    // The number links the two sides where colour cannot: on paper, or for a colour-blind reader.
    if (rows[line - 2]?.dataset.passage !== String(number)) row.dataset.label = number + 1;
  }
}

function drawSide(pair, side) {
  const place = pair.sides[side];
  const box = all("#pair .side")[side];
  one("h3", box).replaceChildren(one(`#overview .who[data-set="${place}"]`).cloneNode(true));
  const files = one(".files", box);
  files.replaceChildren();
  data.sets[place].files.forEach((file, index) => {
    const rows = file.lines.map((html, line) => {
      const row = element("div", "line");
      row.dataset.n = line + 1;
      // The highlighter has escaped it.
      row.appendChild(element("code", "")).innerHTML = html;
      return row;
    });
    pair.passages.forEach((passage, number) => {
      if (passage[side].file === file.name) mark(rows, passage[side], number);
    });
    const listing = element("div", "listing");
    for (const row of rows) listing.append(row);
    if (hideNames.checked) conceal(listing, pair);
    files.append(element("h4", "", hideNames.checked ? `File ${index + 1}` : file.name), listing);
  });
  files.scrollTop = 0;
}

function fill(selector, items) {
  one(selector).hidden = !items.length;
  one(`${selector} span`).replaceChildren(...items.flatMap((item) => [item, " "]));
}

function drawPair() {
  const pair = data.pairs[pairShown];
  one("#pair-title").textContent = [
    `Pair ${pairShown + 1}`,
    `score ${pair.score.toFixed(2)}`,
    pairShown >= data.leads && "not a lead",
    pair.identical && "identical files",
    pair.maybeOneStudent && "may be two uploads of one student",
  ].filter(Boolean).join(" · ");
  const others = pair.higher === 1 ? "other pair of the class scores" : "other pairs of the class score";
  one("#standing").textContent =
    pair.higher ? `${pair.higher} ${others} as high.` : "No other pair of the class scores as high.";
  one("#pair .this-pair").style.setProperty("--at", pair.score);
  fill("#spellings", pair.spellings.map((word) => element("code", "", word)));
  const answers = pair.wrongAnswers.map((answer) =>
    element("span", "badge info", `${answer.case} (${answer.submissions} submissions)`));
  const further = answers.splice(MAX_WRONG_ANSWERS).length;
  fill("#wrong-answers", further ? [...answers, `and ${further} more`] : answers);
  drawSide(pair, 0);
  drawSide(pair, 1);
  showPassage(-1);
}

// `clicked` stays where it is, and the other side comes level with it.
function showPassage(number, clicked) {
  passageShown = number;
  const count = data.pairs[pairShown].passages.length;
  one("#position").textContent =
    number < 0 ? `${count} passage${count === 1 ? "" : "s"}` : `Passage ${number + 1} of ${count}`;
  for (const row of all(".line.current")) row.classList.remove("current");
  if (number < 0) return;
  const depth = (files) => one(`.in-${number}`, files).getBoundingClientRect().top - files.getBoundingClientRect().top;
  const level = Math.max(clicked ? depth(clicked) : 0, 48);
  for (const files of all("#pair .files")) {
    for (const row of all(`.in-${number}`, files)) row.classList.add("current");
    if (files !== clicked) files.scrollTop += depth(files) - level;
  }
}

function stepPassage(step) {
  const count = data.pairs[pairShown].passages.length;
  if (count) showPassage((Math.max(passageShown, step < 0 ? 0 : -1) + step + count) % count);
}

function stepPair(step) {
  if (data.pairs[pairShown + step]) location.hash = `pair-${pairShown + step + 1}`;
}

function route() {
  const before = pairShown;
  const wanted = Number(/^#pair-(\d+)$/.exec(location.hash)?.[1]) - 1;
  pairShown = data.pairs[wanted] ? wanted : -1;
  one("#overview").hidden = pairShown >= 0;
  document.body.classList.toggle("on-pair", pairShown >= 0);
  if (one("#pair")) one("#pair").hidden = pairShown < 0;
  if (pairShown >= 0) {
    drawPair();
    one("#pair-title").focus();
  } else {
    one(`a[href="#pair-${before + 1}"]`)?.focus();
  }
}

function applyHiding() {
  document.body.classList.toggle("names-hidden", hideNames.checked);
  filterLeads();
  if (pairShown >= 0) drawPair();
}

const PAIR_KEYS = {
  n: () => stepPassage(1),
  p: () => stepPassage(-1),
  "]": () => stepPair(1),
  "[": () => stepPair(-1),
  Escape: () => { location.hash = ""; },
};

document.addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for brackets, which some systems report as Ctrl with Alt.
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isShortcut || event.target.matches("[type=search]")) return;
  if (event.key === "h") hideNames.click();
  else if (pairShown >= 0) PAIR_KEYS[event.key]?.();
});
for (const button of all("[data-key]")) button.addEventListener("click", PAIR_KEYS[button.dataset.key]);
for (const files of all("#pair .files")) {
  files.addEventListener("click", (event) => {
    const row = event.target.closest("[data-passage]");
    if (row) showPassage(Number(row.dataset.passage), files);
  });
}
one("#print")?.addEventListener("click", () => window.print());
hideNames.addEventListener("change", applyHiding);
window.addEventListener("hashchange", route);
// A browser may have restored the checkbox.
window.addEventListener("pageshow", applyHiding);
route();
