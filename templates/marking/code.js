// The code pane: the files, the notes under their lines, and the cursor.

import { badge, byId, countOf, fill, h, kbd, keysOf, prose, signed } from "./dom.js";
import { state } from "./server.js";

const NOTE_KINDS = {
  charged: ["bad", "Already charged"],
  free: ["warn", "Not charged"],
  style: ["plain", "Style"],
  offer: ["good", "Said before"],
  comment: ["info", "Comment"],
};
// The browser lays out only the blocks that are near the screen. page.css has their usual height.
const BLOCK_LINES = 25;
const pane = byId("code");
// Each is {file, line, element}, through all the files.
let rows = [];
let place = -1;
let drawn = "";

export const cursor = () => rows[place];
export const itemOf = (id) => state.view.rubric.items.find((item) => item.id === id);
export const notesAt = (row) => state.view.notes.filter((n) => n.file === row.file && n.line === row.line);
const placeOf = ({ file, line }) => rows.findIndex((row) => row.file === file && row.line === line);

/** `handlers` are {comment, take, remove}: what a click on a line's number or on a note does. */
export function drawCode(handlers) {
  const { handle, basis, files, notes } = state.view;
  const identity = [handle, basis, state.hideNames].join();
  if (drawn !== identity) {
    drawn = identity;
    rows = [];
    place = -1;
    fill(pane, h("div", { id: "unplaced" }), files.map((file, n) => fileElement(file, n, handlers)),
      !files.length && h("p.empty", "There is no code to show for this student."));
    pane.scrollTop = 0;
  }
  pane.querySelectorAll(".note").forEach((note) => note.remove());
  for (const note of notes) {
    const row = rows[placeOf(note)];
    if (row) row.element.append(noteElement(note, handlers));
    else if (note.kind === "comment") byId("unplaced").append(noteElement(note, handlers));
  }
}

function fileElement(file, number, handlers) {
  const lines = file.html.map((html, n) => {
    const at = rows.length;
    // The only markup that the page takes: the server's highlighter has escaped the text in it.
    const code = Object.assign(h("code"), { innerHTML: html });
    const gutter = h("span.number", { title: "Comment on this line", "data-n": n + 1 });
    const element = h("div.line", gutter, code);
    element.onclick = ({ target }) => {
      if (target.closest("button")) return;
      setCursor(at);
      if (target === gutter) handlers.comment();
    };
    rows.push({ file: number, line: n + 1, element });
    return element;
  });
  const blocks = [];
  while (lines.length > BLOCK_LINES) blocks.push(h("div.block", lines.splice(0, BLOCK_LINES)));
  return h("section.file", h("h2", file.name), h("div.lines", blocks, lines),
    file.lines_left_out > 0 && h("p.empty", `${countOf(file.lines_left_out, "more line")} are not shown.`));
}

function noteElement(note, { take, remove }) {
  const [tone, label] = NOTE_KINDS[note.kind];
  const item = itemOf(note.item);
  const own = note.kind === "comment";
  const verb = { comment: "Edit", offer: "Take" }[note.kind] ?? "Comment";
  return h(`div.note.${tone}.${note.kind}`,
    badge(tone, own ? note.marker : note.twin ? `Same ${note.twin}` : label),
    h("span.words", prose(note.text), note.more > 0 && ` ${note.more} more like it.`,
      !note.line && " (Its line is gone.)"),
    item && h("span.item", { title: item.text }, kbd(keysOf(item.number)), ` ${signed(item.points)}`),
    note.kind !== "charged" && note.line > 0 && h("button", { onclick: () => take(note) }, verb),
    own && h("button", { onclick: () => remove(note) }, "Delete"));
}

function setCursor(next, block = "nearest") {
  cursor()?.element.classList.remove("cursor");
  place = Math.max(0, Math.min(next, rows.length - 1));
  cursor()?.element.classList.add("cursor");
  cursor()?.element.scrollIntoView({ block });
}

export function jumpTo(where) {
  if (placeOf(where) >= 0) setCursor(placeOf(where), "center");
}

/** A cursor that is off the screen starts again at the first line in view. */
export function stepLines(step) {
  const { top, bottom } = pane.getBoundingClientRect();
  const box = cursor()?.element.getBoundingClientRect();
  if (box && box.bottom > top && box.top < bottom) setCursor(place + step);
  else setCursor(rows.findIndex((row) => row.element.getBoundingClientRect().top >= top + 30));
}

export function scrollPage(direction) {
  pane.scrollBy(0, direction * pane.clientHeight * 0.85);
}

/** To the next or previous of these lines, around the ends. False if there are none. */
export function stepAmong(lines, direction) {
  const places = lines.map(placeOf).filter((n) => n >= 0).sort((a, b) => direction * (a - b));
  if (places.length) setCursor(places.find((n) => direction * (n - place) > 0) ?? places[0], "center");
  return places.length > 0;
}
