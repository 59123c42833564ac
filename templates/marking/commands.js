// Every command with its keys. The list that `?` shows is made from this one.

import { cursor, notesAt, scrollPage, stepAmong, stepLines, jumpTo } from "./code.js";
import { changeNow, form, openDialog, pick } from "./dialogs.js";
import { badge, countOf, h, kbd, points, signed } from "./dom.js";
import * as forms from "./forms.js";
import { ask, events, move, say, state } from "./server.js";

const trail = [];

export async function go(to, student) {
  const from = state.view.handle;
  await move(to, student);
  if (state.view.handle !== from) trail.push(from);
}

export async function toggle(item) {
  await changeNow({ type: item.applied ? "unapply" : "apply", name: item.id });
  const now = state.view.rubric.items.find((each) => each.id === item.id);
  if (now?.applied && !item.applied && item.charged) {
    say("warn", "Saved, but the autograder has already charged a fault of this kind. Press u to undo.");
  }
}

export function applyNumber(number) {
  if (number === 0) return changeNow({ type: "done" });
  const item = state.view.rubric.items.find((each) => each.number === number);
  return item ? toggle(item) : say("info", `There is no item ${number}. Press i to add one.`);
}

export const remove = (field, name = "") => changeNow({ type: "remove", field, name });

export function take(note) {
  const { kind, file, line, text, item } = note;
  return kind === "offer" ? changeNow({ type: "line", file, line, text, item }) : forms.lineComment(note, note);
}

export function settle(option) {
  if (option.visit) return go("here", option.visit);
  return option.form ? forms[option.form]() : changeNow(option.action);
}

function atCursor(work) {
  if (!cursor()) stepLines(0);
  return cursor() ? work(cursor()) : say("info", "There is no code here. Press d for an overall comment.");
}

const enter = () => atCursor((row) => {
  const notes = notesAt(row);
  const first = ["offer", "free", "style", "comment"].flatMap((kind) => notes.filter((n) => n.kind === kind))[0];
  return first ? take(first) : forms.lineComment(row);
});

/** The comment at the cursor, or else whichever of the student's marks is picked. */
function removeSomething() {
  const { notes, grade } = state.view;
  const here = cursor() ? notesAt(cursor()).filter((note) => note.kind === "comment") : [];
  if (here.length === 1) return remove("line", here[0].id);
  const single = { manual: "The manual points", comment: "The overall comment", override: "The override", days_late: "The days late", upload: "The choice of upload" };
  const rows = [
    ...notes.filter((n) => n.kind === "comment").map((n) => [`Line ${n.line || "gone"}: ${n.text}`, "line", n.id]),
    ...grade.adjustments.filter((a) => !a.typed).map((a) => [`Adjustment ${signed(a.points)}: ${a.reason}`, "adjust", a.id]),
    ...grade.rulings.map((each) => [`Ruling on ${each.case}`, "ruling", each.case]),
    ...grade.logged.filter((field) => field in single).map((field) => [single[field], field]),
  ];
  if (!rows.length) return say("info", "There is nothing to remove.");
  pick({ title: "Remove a mark", verb: "Remove", rows: rows.map(([label, ...what]) => ({ label, run: () => remove(...what) })) });
}

function settleSomething() {
  const { concerns } = state.view;
  if (!concerns.length) return say("info", "Nothing needs a human here. Press q for the next who does.");
  const rows = concerns.flatMap(({ kind, options }) =>
    options.map((option) => ({ label: option.label, aside: badge("warn", kind), run: () => settle(option) })));
  pick({ title: "Settle", about: concerns.map((each) => each.text).join(" "), rows });
}

function chooseGroup() {
  const { groups } = state.view;
  if (!groups.length) return say("info", "Nobody shares a mistake or an upload with this student.");
  if (groups.length === 1) return forms.markGroup(groups[0]);
  const rows = groups.map((group) => ({ label: group.title, aside: countOf(group.size, "student"), run: () => forms.markGroup(group) }));
  pick({ title: "Which group?", rows });
}

async function findStudent() {
  const rows = (await ask("students")).map(({ handle, name, search, total, waiting, concerns }) => ({
    label: name,
    search: [search, waiting && "unmarked", ...concerns].filter(Boolean).join(" "),
    aside: [concerns.map((kind) => badge("warn", kind)), waiting ? badge("plain", "unmarked") : points(total)],
    run: () => go("here", handle),
  }));
  pick({ title: "Find a student", rows, verb: "Open" });
}

async function showHistory() {
  const rows = (await ask("changes")).map(({ id, at, marker, summary, student, undone }) => ({
    label: (student && `${student}: `) + summary,
    search: marker,
    aside: [undone && badge("plain", "undone"), `${marker}, ${new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}`],
    run: () => changeNow({ type: "undo", name: id }),
  }));
  pick({ title: "History", about: "Any change can be undone, whoever made it.", rows, verb: "Undo" });
}

function goToLine() {
  const submit = ({ line }) => jumpTo({ file: cursor()?.file ?? 0, line: Number(line) });
  form({ title: "Go to a line", fields: [{ name: "line", label: "Its number" }], verb: "Go", submit });
}

async function toggleNames() {
  state.hideNames = !state.hideNames;
  localStorage.setItem("hide-names", state.hideNames ? "yes" : "");
  await move("here");
  say("plain", state.hideNames ? "Names are hidden, and the class is shuffled." : "Names are shown.");
}

function changeMarker() {
  const submit = ({ name }) => {
    if (!name.trim()) return false;
    state.marker = name.trim().slice(0, 100);
    localStorage.setItem("marker", JSON.stringify({ [location.pathname]: state.marker }));
    events.dispatchEvent(new Event("view"));
  };
  form({ title: "Who is marking?", about: "Each change is recorded under this name.", fields: [{ name: "name", label: "Name", value: state.marker }], submit });
}

function openReport() {
  if (state.hideNames) return say("info", "The full report has the student's name. Press h to show names.");
  window.open(`report/${state.view.handle}`, "_blank", "noopener");
}

function showKeys() {
  const shown = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };
  const body = h("div.keys", Object.entries(COMMANDS).map(([heading, commands]) => h("section", h("h3", heading),
    h("dl", commands.map(([keys, label]) => [h("dt", keys.map((key) => kbd(shown[key] ?? key))), h("dd", label)])))));
  openDialog({ title: "Keys", kind: "wide", body });
}

const amongNotes = (direction) => () => stepAmong(state.view.notes, direction) || say("info", "There are no notes in this code.");
const amongFunctions = (direction) => () =>
  stepAmong(state.view.files.flatMap(({ functions }, file) => functions.map((line) => ({ file, line }))), direction);

// A command is [keys, label, run]. Numbers have no `run`, since main.js reads them.
const COMMANDS = {
  Marks: [
    [["1", "…", "9"], "Apply an item, or take it off"],
    [[".", "0…9"], "Items 10 to 19"],
    [["0"], "Marked as it stands"],
    [["y"], "Take the marks of identical code", () => changeNow({ type: "accept" })],
    [["r"], "Apply an item by its words", () => forms.pickItem("Apply an item", toggle)],
    [["m"], "Manual points as a number", () => forms.manual()],
    [["d"], "Overall comment", () => forms.comment()],
    [["x"], "Remove a comment or a mark", removeSomething],
    [["i"], "Add an item to the rubric", () => forms.item()],
    [["e"], "Change an item", () => forms.pickItem("Change an item", forms.item)],
  ],
  Code: [
    [["j", "ArrowDown"], "Next line", () => stepLines(1)],
    [["k", "ArrowUp"], "Previous line", () => stepLines(-1)],
    [[" "], "Next page", () => scrollPage(1)],
    [["b"], "Previous page", () => scrollPage(-1)],
    [["f"], "Next note", amongNotes(1)],
    [["F"], "Previous note", amongNotes(-1)],
    [["]"], "Next function", amongFunctions(1)],
    [["["], "Previous function", amongFunctions(-1)],
    [[":"], "Go to a line", goToLine],
    [["c"], "Comment on the line", () => atCursor((row) => forms.lineComment(row))],
    [["Enter"], "Take or edit the line's note", enter],
  ],
  Students: [
    [["n"], "Next unmarked", () => go("unmarked")],
    [["q"], "Next who needs a human", () => go("queue")],
    [["p"], "Back to the one before", () => trail.length && move("here", trail.pop())],
    [["ArrowRight"], "Next in the class", () => go("next")],
    [["ArrowLeft"], "Previous in the class", () => go("previous")],
    [["/"], "Find a student", findStudent],
    [["v"], "Open the full report", openReport],
    [["h"], "Hide or show names", toggleNames],
  ],
  Decisions: [
    [["s"], "Settle what needs a human", settleSomething],
    [["o"], "Override the score", forms.override],
    [["a"], "Adjust the total", () => forms.adjust()],
    [["w"], "Waive a case", () => forms.ruling()],
    [["l"], "Days late", () => forms.days_late()],
    [["g"], "Mark a mistake's group at once", chooseGroup],
  ],
  Changes: [
    [["u"], "Undo your last change", () => changeNow({ type: "undo" })],
    [["U"], "Redo", () => changeNow({ type: "undo", flag: true })],
    [["t"], "History, with who did what", showHistory],
    [["@"], "Change the marker's name", changeMarker],
    [["?"], "This list", showKeys],
  ],
};

export const commandOf = (key) => Object.values(COMMANDS).flat().find(([keys, , run]) => run && keys.includes(key))?.[2];
