// Sorts, searches and filters the table of students. Without it the page is complete, but still.
"use strict";

const table = document.querySelector(".roll");
const headings = [...table.tHead.rows[0].cells];
const search = document.getElementById("search");
const filterChip = document.getElementById("filter");
const showAll = document.getElementById("show-all");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

const filterButtons = [...document.querySelectorAll("button[data-label]")];
const students = [...table.tBodies[0].rows].map((row, position) => ({ row, position, text: null }));
const firstRows = Number(table.dataset.firstRows);
// Kept in the browser's history, so that Back returns to it. `filter` and `column` are positions.
let view = { search: "", filter: -1, column: -1, direction: 1, all: false };

// Letters that Unicode does not take apart into a plain one and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  return bare.replace(/[^\0-~]/g, (letter) => PLAIN[letter] ?? letter);
}

function searchText({ cells, dataset }) {
  const link = cells[0].querySelector("a");
  const id = decodeURIComponent(link.getAttribute("href").slice("staff/".length, -".html".length));
  const mistakes = cells[cells.length - 1].textContent;
  return folded([link.textContent, id, dataset.also, cells[1].textContent, mistakes].join(" "));
}

function draw(all = view.all) {
  const words = folded(view.search).split(/[\s,]+/).filter(Boolean);
  const button = filterButtons[view.filter];
  const filter = button ? filterOf(button.dataset) : () => true;
  const matching = students.filter(
    (student) =>
      filter(student) &&
      words.every((word) => (student.text ??= searchText(student.row)).includes(word)),
  );
  const drawn = all ? matching : matching.slice(0, firstRows);
  table.tBodies[0].replaceChildren(...drawn.map(({ row }) => row));
  const count = matching.length.toLocaleString("en");
  document.getElementById("shown").textContent =
    `${count} of ${students.length.toLocaleString("en")}`;
  showAll.hidden = drawn.length === matching.length;
  showAll.textContent = `Show all ${count}`;
  filterChip.hidden = !button;
  filterChip.textContent = button ? `${button.dataset.label} ✕` : "";
  if (search.value !== view.search) search.value = view.search;
}

function sort() {
  const { column, direction } = view;
  students.sort((a, b) => a.position - b.position);
  for (const other of headings) other.removeAttribute("aria-sort");
  if (!headings[column]) return;
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const numeric = headings[column].classList.contains("number");
  for (const student of students) {
    const text = student.row.cells[column].firstChild.textContent;
    student.key = numeric ? parseFloat(text) : text;
    student.blank = numeric ? Number.isNaN(student.key) : !text;
  }
  const compare = numeric ? (a, b) => a - b : collator.compare;
  // No score is not a low score, so blanks come last in both directions.
  students.sort((a, b) =>
    a.blank || b.blank ? a.blank - b.blank : direction * compare(a.key, b.key),
  );
}

function filterOf({ status, low, high, members, case: position }) {
  if (status) return ({ row }) => row.dataset.status === status;
  if (position) return ({ row }) => row.dataset.results[position] === "F";
  if (members) {
    const chosen = new Set(members.split(" ").map(Number));
    return (student) => chosen.has(student.position);
  }
  return ({ row }) => {
    const score = parseFloat(row.dataset.score);
    return score >= Number(low) && score < Number(high);
  };
}

function show(changes, remember = "replaceState") {
  view = { ...view, ...changes };
  if ("column" in changes) sort();
  draw();
  history[remember](view, "");
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    show({ column, direction: view.column === column ? -view.direction : 1 });
  });
});
filterButtons.forEach((button, filter) => {
  button.addEventListener("click", () => {
    show({ filter, search: "" }, "pushState");
    document.getElementById("students").scrollIntoView();
  });
});
filterChip.addEventListener("click", () => show({ filter: -1 }));
search.addEventListener("input", () => show({ search: search.value }));
showAll.addEventListener("click", () => show({ all: true }));
// A jump to a section makes an entry with no state, which then takes the present view.
addEventListener("popstate", (event) => show(event.state ?? {}));
addEventListener("beforeprint", () => draw(true));
addEventListener("afterprint", () => draw());
show(history.state ?? {});
for (const { row } of students) row.hidden = false;
{% include "report/print.js" %}
