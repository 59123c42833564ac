// The forms of the marks. Those that take a `group` apply to all its members.

import { itemOf, jumpTo } from "./code.js";
import { change, changeNow, control, form, openDialog, pick, rowList } from "./dialogs.js";
import { badge, countOf, h, keysOf, points, signed } from "./dom.js";
import { say, state } from "./server.js";

const REASON = { name: "text", label: "Reason, which the student reads" };
const forWhom = (group) => (group ? { group: group.key } : {});
const titled = (title, group) => (group ? `${title}, for ${countOf(group.size, "student")}` : title);
const itemLabel = (item) => `${signed(item.points)}  ${item.text}`;

/** A form for one number, which is removed if it is left empty. */
function numberForm(type, { title, about, label, value, more = [] }, group) {
  const isSet = !group && state.view.grade.logged.includes(type);
  form({
    title: titled(title, group),
    about: about + (isSet ? " Leave it empty to remove it." : ""),
    fields: [{ name: "points", label, value: isSet ? value ?? "" : "" }, ...more],
    submit: (values) => change(
      isSet && !values.points.trim() ? { type: "remove", field: type } : { type, ...values }, forWhom(group)),
  });
}

export function manual(group) {
  const { grade } = state.view;
  if (!grade.max_manual) return say("info", "This assignment has no manual points. Press a to adjust the total.");
  const about = "A number takes the place of the rubric's items.";
  numberForm("manual", { title: "Manual points", about, label: `Points, out of ${grade.max_manual}`, value: grade.manual }, group);
}

export function override() {
  const { grade } = state.view;
  const found = grade.autograded === null ? "The autograder gave no score." : `The autograder gave ${points(grade.autograded)}.`;
  numberForm("override", {
    title: "Override the autograded score",
    about: `${found} Manual points and any late penalty still apply.`,
    label: `Score, out of ${grade.max_score}`,
    value: grade.override,
    more: [{ ...REASON, value: grade.override_reason }],
  });
}

export function days_late(group) {
  const about = "0 waives a penalty. If the download has no time, count from the class's deadline: any extension is taken off.";
  numberForm("days_late", { title: "Days late", about, label: "Days", value: state.view.grade.days_typed }, group);
}

export function adjust(group) {
  form({
    title: titled("Adjust the total", group),
    about: "The points are added after any late penalty.",
    fields: [{ name: "points", label: "Points, such as +2 or -1.5" }, REASON],
    submit: (values) => change({ type: "adjust", ...values }, forWhom(group)),
  });
}

export function comment(group) {
  form({
    title: titled("Overall comment", group),
    fields: [{ name: "text", label: "For the student. Shift+Enter starts a line.", lines: 5, value: group ? "" : state.view.grade.comment }],
    submit: (values) => change({ type: "comment", ...values }, forWhom(group)),
  });
}

export function ruling(group) {
  const cases = state.view.autograder.tags.flatMap(({ tag, cases }) => cases.map((each) => ({ ...each, tag })));
  if (!cases.length) return say("info", "No case has cost this student anything.");
  const waiting = (each) => each.undecided || each.unconfirmed;
  cases.sort((a, b) => waiting(b) - waiting(a) || (b.name === group?.case) - (a.name === group?.case));
  pick({
    title: titled("Waive a case", group),
    rows: cases.map((each) => ({
      label: each.name,
      search: each.tag,
      aside: [waiting(each) && badge("warn", "to decide"), signed(-each.points)],
      run: () => ruleOn(each, group),
    })),
  });
}

export function ruleOn({ name, summary, points: cost }, group) {
  const choices = [["waive", `Waive it: give back ${points(cost)}`], ["fail", "It failed: the points stay lost"]];
  form({
    title: titled(name, group),
    about: summary,
    fields: [REASON, { name: "verdict", label: "Ruling", choices, value: "waive" }],
    submit: ({ text, verdict }) => change({ type: "ruling", name, text, flag: verdict === "waive" }, forWhom(group)),
  });
}

/** With no item, it adds one. */
export function item(existing) {
  const { rubric, grade } = state.view;
  const sections = [...new Set([...Object.keys(rubric.limits), ...rubric.items.map((each) => each.section)])];
  form({
    title: existing ? "Change the item, for everyone" : "New rubric item",
    about: existing && `It is applied to ${countOf(existing.uses, "student")}. You will first see whose total moves.`,
    verb: existing ? "Preview" : "Add",
    fields: [
      { name: "text", label: "What the student reads", value: existing?.text },
      grade.max_manual > 0 && { name: "points", label: "Points. A deduction has a minus sign.", value: existing?.points ?? (rubric.start === "full" ? -1 : 1) },
      { name: "section", label: "Section, if any", value: existing?.section, examples: sections.filter(Boolean) },
      { name: "flag", label: existing ? "Remove it from the rubric" : "Apply it to this student", value: !existing },
    ],
    submit: (values) => change({ type: "item", name: existing?.id ?? "", ...values }),
  });
}

export function pickItem(title, run) {
  const { items } = state.view.rubric;
  if (!items.length) return say("info", "The rubric has no items yet. Press i to add one.");
  pick({
    title,
    rows: items.map((each) => ({
      label: itemLabel(each),
      search: `${each.number} ${each.section}`,
      aside: [each.applied && badge("info", "applied"), h("kbd", keysOf(each.number))],
      run: () => run(each),
    })),
  });
}

export function markGroup(group) {
  const withItem = (type, title) => () =>
    pickItem(titled(title, group), (each) => changeNow({ type, name: each.id }, forWhom(group)));
  const ways = [
    ["Apply a rubric item", withItem("apply", "Apply an item")],
    ["Adjust the total", adjust],
    ["Waive a case", ruling],
    ["Write the overall comment", comment],
    ["Set the manual points", manual],
    ["Enter days late", days_late],
    ["Take off a rubric item", withItem("unapply", "Take off an item")],
  ];
  pick({ title: titled("Mark at once", group), about: group.title, rows: ways.map(([label, open]) => ({ label, run: () => open(group) })) });
}

/** `start` is a comment to edit, or a finding whose words and item are proposed. */
export function lineComment({ file, line }, start = {}) {
  const { earlier, files, notes, rubric } = state.view;
  jumpTo({ file, line });
  const offered = notes.filter((n) => n.kind === "offer" && n.file === file && n.line === line);
  const here = new Set([...offered.map((n) => n.text), ...(files[file].said_before[line] ?? [])]);
  const rows = earlier.toSorted((a, b) => here.has(b.text) - here.has(a.text)).map((remark) => ({
    remark,
    label: remark.text,
    aside: [here.has(remark.text) && badge("good", "same code"), itemOf(remark.item) && signed(itemOf(remark.item).points), ` ×${remark.uses}`],
  }));
  const text = control({ name: "text", label: "↓ takes an earlier comment. Shift+Enter starts a line.", lines: 2, value: start.text });
  const choices = [["", "No item"], ...rubric.items.map((each) => [each.id, `${each.number}.  ${itemLabel(each)}`])];
  const item = control({ name: "item", label: "Also apply", choices, value: start.item ?? "" });
  const list = rowList(text.input, rows, { choose: () => dialog.submit() });
  const accept = () => {
    const chosen = list.selected()?.remark ?? { text: text.input.value };
    const applied = itemOf(chosen.item)?.id ?? item.input.value;
    return change({ type: "line", name: start.id ?? "", file, line, text: chosen.text, item: applied });
  };
  const body = [text.element, list.element, rubric.items.length > 0 && item.element];
  const dialog = openDialog({ title: `Comment on ${files[file].name}:${line}`, kind: "beside", body, verb: "Save", accept });
}
