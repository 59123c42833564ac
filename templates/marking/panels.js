// Everything around the code: the header, the autograder's findings, and the marks.

import { jumpTo } from "./code.js";
import { applyNumber, commandOf, remove, settle, toggle } from "./commands.js";
import { badge, byId, countOf, fill, h, kbd, keysOf, points, prose, signed } from "./dom.js";
import * as forms from "./forms.js";
import { state } from "./server.js";

const keyButton = (key, label, shown = key) => h("button.key", { onclick: () => commandOf(key)() }, kbd(shown), " ", label);
const panel = (heading, ...children) => h("section.part", h("h2", heading), children);

export function drawPanels() {
  const view = state.view;
  document.title = `${view.name} · ${view.class.title}`;
  drawHeader(view);
  fill(byId("alerts"),
    state.unsaved && h("p.notice.bad", "Your last change was not saved."),
    state.offline && h("p.notice.bad", prose(state.offline)),
    view.class.warnings.map((warning) => h("p.notice.warn", prose(warning))));
  fill(byId("findings"), concernsPanel(view), twinPanel(view), autograderPanel(view), faultsPanel(view), groupsPanel(view),
    view.remarks.length > 0 && panel("Notes", view.remarks.map((remark) => h("p.muted", prose(remark)))));
  fill(byId("marks"), totalPanel(view), rubricPanel(view), commentPanel(view));
  fill(byId("hints"), keyButton("n", "next unmarked"), keyButton("f", "next note"), keyButton("c", "comment"),
    keyButton("u", "undo"), keyButton("t", "history"), keyButton("?", "all keys"));
}

function drawHeader({ name, id, position, also_here, waiting, class: { title, size, waiting: left, queue } }) {
  fill(byId("top"),
    h("span.title.muted", title),
    h("div.who",
      h("button", { onclick: commandOf("ArrowLeft"), "aria-label": "Previous student" }, "‹"),
      h("button", { onclick: commandOf("ArrowRight"), "aria-label": "Next student" }, "›"),
      h("h1", name),
      h("span.muted", [id, `${position} of ${size}`].filter(Boolean).join(" · ")),
      waiting && badge("plain", "unmarked"),
      also_here && badge("warn", `${also_here} is here too`)),
    h("span.progress", h("progress", { max: size, value: size - left, "aria-label": "Progress" }), left ? `${left} to mark` : "All marked"),
    queue > 0 && keyButton("q", badge("warn", `${queue} ${queue === 1 ? "needs" : "need"} a human`)),
    keyButton("/", "find"),
    keyButton("h", state.hideNames ? "show names" : "hide names"),
    keyButton("@", state.marker));
}

function concernsPanel({ concerns }) {
  return concerns.length > 0 && panel(["Needs a human", keyButton("s", "settle")], concerns.map(({ kind, text, options }) =>
    h(`div.notice.concern.${kind === "Conflict" ? "bad" : "warn"}`, h("strong", kind), h("p", prose(text)),
      options.map((option) => h("button", { onclick: () => settle(option) }, option.label)))));
}

function autograderPanel({ autograder: { built, passed, cases, penalty, provisional, tags }, grade, files }) {
  const ruled = Object.fromEntries(grade.rulings.map((each) => [each.case, each]));
  const caseRow = (each) => h("button.row", { title: each.summary, onclick: () => forms.ruleOn(each) },
    h("span", each.name),
    Object.hasOwn(ruled, each.name) && ruled[each.name].waived ? badge("good", "waived")
      : each.undecided && !Object.hasOwn(ruled, each.name) ? badge("warn", "undecided") : h("span.cost", signed(-each.points)));
  const tagBlock = ({ tag, advice, cases: lost }) => {
    const costly = lost.filter((each) => each.points > 0 || each.undecided);
    const cost = lost.reduce((sum, each) => sum + each.points, 0);
    return h("details.tag", { open: tags.length <= 3 && cost > 0 },
      h("summary", h("code", tag), h(cost ? "span.cost" : "span.muted", cost ? signed(-cost) : "no points")),
      h("p.muted", prose(advice || lost[0].summary)), costly.map(caseRow));
  };
  const result = !files.length ? "Nothing was run." : built ? `${passed} of ${countOf(cases, "case")} passed.` : "It does not build.";
  return panel(["Autograder", !state.hideNames && keyButton("v", "report")],
    h(`p.result.${passed === cases ? "good" : "plain"}`, result, built && tags.length > 0 && " What follows is already charged."),
    penalty && h("p.notice.bad", `${signed(-penalty.points)}. ${penalty.reason}`),
    provisional.map((reason) => h("p.notice.warn", prose(`Provisional: ${reason}`))),
    built && tags.map(tagBlock));
}

function faultsPanel({ notes, files }) {
  const list = (kind, tone, heading) => {
    const found = notes.filter((note) => note.kind === kind);
    return found.length > 0 && panel(badge(tone, heading), found.map((note) =>
      h("button.row", { onclick: () => jumpTo(note) },
        h("span", note.line > 0 && h("code.place", `${files[note.file].name}:${note.line} `), prose(note.text)))));
  };
  return [list("charged", "bad", "Already charged"), list("free", "warn", "Not charged")];
}

function groupsPanel({ groups }) {
  return groups.length > 0 && panel(["Shared with others", keyButton("g", "mark all")], groups.map((group) =>
    h("button.row", { onclick: () => forms.markGroup(group) }, h("span", prose(group.title)), badge("plain", String(group.size)))));
}

function totalPanel({ grade, concerns }) {
  const fromSheet = (name) => grade.typed.includes(name) && badge("plain", "marks.csv");
  const row = (label, value, detail, undo) => h("div.sum", h("span", label), h("span.value", value),
    detail && h("small.muted", detail, undo && h("button.link", { onclick: undo }, "remove")));
  const outOf = (value, most) => [points(value), h("span.muted", ` / ${points(most)}`)];
  const waived = grade.rulings.reduce((sum, each) => sum + each.points, 0);
  const why = grade.excused ? "Excused" : concerns.length ? "Waits for a human" : "Not final";
  return h("section.part.total",
    h("div.sum", h("h2", "Total", grade.total === null && badge(concerns.length ? "warn" : "plain", why)),
      h("strong", { id: "total" }, outOf(grade.total, grade.max_total))),
    grade.override === null
      ? row("Autograded", outOf(grade.score, grade.max_score), waived > 0 && `With ${points(waived)} for waived cases`)
      : row(["Override ", fromSheet("override")], outOf(grade.score, grade.max_score), `In place of ${points(grade.autograded)}. ${grade.override_reason}`),
    grade.max_manual > 0 && row(["Manual ", fromSheet("manual")], outOf(grade.manual, grade.max_manual)),
    (grade.days_late > 0 || grade.late_penalty > 0) && row([`${countOf(grade.days_late, "day")} late `, fromSheet("days_late")], signed(-grade.late_penalty), grade.lateness),
    grade.adjustments.map((each) =>
      row("Adjustment", signed(each.points), `${each.reason} (${each.marker}) `, !each.typed && (() => remove("adjust", each.id)))),
    h("div.actions", keyButton("a", "adjust"), keyButton("o", "override"), keyButton("w", "waive"), keyButton("l", "late")));
}

function twinPanel({ notes, twin_items, rubric }) {
  const offers = notes.filter((note) => note.twin);
  if (!offers.length && !twin_items) return null;
  const names = [...new Set(offers.map((note) => `\`${note.twin}\``))].join(", ");
  const ids = new Set([...(twin_items ?? []), ...offers.map((note) => note.item)]);
  const items = rubric.items.filter((item) => ids.has(item.id));
  const got = [offers.length && countOf(offers.length, "comment"), items.length && `${items.length > 1 ? "items" : "item"} ${items.map((item) => item.number).join(", ")}`];
  return h("section.part", h("div.notice.good.twin",
    h("p", prose(`${twin_items ? "Every function" : names}: the same as marked code, but for names and layout. That got ${got.filter(Boolean).join(" and ") || "no item"}.`)),
    keyButton("y", "take the same marks")));
}

function rubricPanel({ rubric, grade, waiting, twin_items }) {
  const sections = Map.groupBy(rubric.items, (item) => item.section);
  const itemRow = (item) => h("button.item", { "aria-pressed": item.applied, onclick: () => toggle(item), title: item.marker && `Applied by ${item.marker}` },
    kbd(keysOf(item.number)),
    h("span.words", prose(item.text), " ",
      item.charged && badge("bad", "already charged"),
      item.evidence > 0 && badge("warn", `${item.evidence} found`),
      item.twin && !item.applied && !twin_items && badge("good", `given for the same ${item.twin}`)),
    h("span.value", signed(item.points)));
  const plainly = !waiting && !rubric.by_number && !rubric.items.some((item) => item.applied) && (grade.manual !== null || !grade.max_manual);
  const nothing = !grade.max_manual ? "Read" : rubric.start === "full" ? "Nothing to deduct" : "Nothing to award";
  return panel(["Rubric", h("span", keyButton("i", "add"), keyButton("e", "edit"), grade.max_manual > 0 && keyButton("m", "number"))],
    h("button.item", { "aria-pressed": plainly, onclick: () => applyNumber(0) }, kbd("0"),
      h("span.words", rubric.items.some((item) => item.applied) ? "Marked as it stands" : nothing)),
    [...sections].map(([name, items]) => [
      h("h3", name || (sections.size > 1 && "Other"), typeof rubric.limits[name] === "number" && h("span.muted", `at most ${points(rubric.limits[name])}`)),
      items.map(itemRow)]),
    !sections.size && h("p.muted", grade.max_manual
      ? "There is no rubric yet. Type the points as a number, or add items as you go."
      : "This assignment has no manual points. You can still comment, and adjust the total."));
}

function commentPanel({ grade }) {
  return panel(["Overall comment", keyButton("d", grade.comment ? "edit" : "write")], grade.comment && h("p.comment", grade.comment));
}
