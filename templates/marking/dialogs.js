// The kinds of dialog: a form, a list to pick from, and the preview of a change.

import { countOf, fill, h, kbd, points, prose } from "./dom.js";
import { send } from "./server.js";

const MAX_ROWS = 100;

export const topDialog = () => [...document.querySelectorAll("dialog")].pop();

/** Enter calls `accept`, and the dialog stays open, with what was typed, if that throws or is false. */
export function openDialog({ title, body, verb, accept, cancel, kind = "" }) {
  const problem = h("p.notice.bad", { role: "alert", hidden: true });
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  const dismiss = () => {
    close();
    cancel?.();
  };
  const submit = async () => {
    try {
      if ((await accept?.(close)) !== false) close();
    } catch (failure) {
      problem.hidden = false;
      fill(problem, !failure.refused && h("strong", "Not saved"), prose(failure.message));
    }
  };
  const buttons = h("div.buttons",
    h("button", { onclick: dismiss }, kbd("Esc"), verb ? " Cancel" : " Close"),
    verb && h("button.primary", { onclick: submit }, kbd("Enter"), ` ${verb}`));
  const dialog = h(`dialog.${kind}`, { "aria-label": title, tabIndex: -1 }, h("h2", title), body, problem, buttons);
  dialog.oncancel = dismiss;
  dialog.onkeydown = (event) => {
    if (event.isComposing || event.defaultPrevented) return;
    if (event.key === "Escape") dismiss();
    else if (event.key === "Enter" && !event.shiftKey && event.target.tagName !== "BUTTON") submit();
    else return;
    event.preventDefault();
  };
  document.body.append(dialog);
  dialog.showModal();
  const first = dialog.querySelector("input, textarea, select") ?? dialog;
  first.focus();
  if (first.tagName === "INPUT") first.select();
  else first.setSelectionRange?.(first.value.length, first.value.length);
  return { submit };
}

/** A field has a name, a label and a value, and may have `lines`, `choices` or `examples`. */
export function control({ name, label, value = "", lines, choices, examples }) {
  let input;
  if (choices) input = h("select", choices.map(([id, text]) => h("option", { value: id }, text)));
  else if (lines) input = h("textarea", { rows: lines });
  else input = h("input", { autocomplete: "off", type: typeof value === "boolean" ? "checkbox" : "text" });
  Object.assign(input, { name, [input.type === "checkbox" ? "checked" : "value"]: value });
  if (examples) input.setAttribute("list", `${name}-examples`);
  const list = examples && h("datalist", { id: `${name}-examples` }, examples.map((text) => h("option", text)));
  return { input, element: h(`label.field.${input.type}`, h("span", label), input, list) };
}

export function form({ title, about, fields, verb = "Save", submit }) {
  const controls = fields.filter(Boolean).map(control);
  const values = () => Object.fromEntries(
    controls.map(({ input }) => [input.name, input.type === "checkbox" ? input.checked : input.value]));
  const body = [about && h("p.muted", prose(about)), controls.map((each) => each.element)];
  openDialog({ title, body, verb, accept: () => submit(values()) });
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Rows that `input` filters and the arrow keys walk. A row has a `label`, and maybe an `aside`. */
export function rowList(input, rows, { choose, preselect }) {
  const element = h("ul.rows", { role: "listbox", id: "rows", tabIndex: -1 });
  let shown = [];
  let place = -1;
  const select = (next) => {
    place = Math.max(preselect ? 0 : -1, Math.min(next, shown.length - 1));
    shown.forEach((_, n) => element.children[n].setAttribute("aria-selected", n === place));
    element.children[place]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `row-${place}`);
  };
  const filter = () => {
    const words = folded(input.value).split(/[\s,]+/);
    const found = rows.filter((row) => {
      row.haystack ??= folded(`${row.label} ${row.search ?? ""}`);
      return words.every((word) => row.haystack.includes(word));
    });
    shown = found.slice(0, MAX_ROWS);
    const onclick = (n) => () => {
      select(n);
      choose();
    };
    fill(element,
      shown.map((row, n) => h("li", { role: "option", id: `row-${n}`, onclick: onclick(n) },
        h("span", prose(row.label)), row.aside && h("span.aside", row.aside))),
      found.length > shown.length && h("li.muted", `${found.length - shown.length} more. Type to narrow them.`),
      preselect && !found.length && h("li.muted", "Nothing matches."));
    select(-1);
  };
  input.setAttribute("aria-controls", "rows");
  input.addEventListener("input", filter);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && shown.length) {
      event.preventDefault();
      select(place + step);
    }
  });
  filter();
  return { element, selected: () => shown[place] };
}

/** Each row has a `run`, which is called once the dialog has closed. */
export function pick({ title, about, rows, verb = "Choose" }) {
  const input = h("input", { placeholder: "Type to filter, ↑ ↓ to choose", "aria-label": "Filter", autocomplete: "off" });
  const list = rowList(input, rows.filter(Boolean), { choose: () => dialog.submit(), preselect: true });
  const accept = (close) => {
    const row = list.selected();
    if (!row) return false;
    close();
    row.run();
  };
  const dialog = openDialog({ title, body: [about && h("p.muted", prose(about)), input, list.element], verb, accept });
}

/** Sends a change, first showing whose total moves if it reaches others. False if that is declined. */
export async function change(action, options = {}) {
  const preview = await send(action, options);
  if (!preview) return true;
  const agreed = await new Promise((answer) => openDialog({
    title: "Save this change?",
    kind: "preview",
    body: previewBody(preview),
    verb: "Save",
    accept: (close) => {
      close();
      answer(true);
    },
    cancel: () => answer(false),
  }));
  return agreed && change(action, { ...options, confirmed: preview.digest });
}

function previewBody({ summary, rows, left_out }) {
  const moving = rows.filter((row) => row.before !== row.after).length;
  const total = (value) => (value === null ? "not final" : points(value));
  return [
    h("p.notice.info", summary),
    h("p", `This changes the marks of ${countOf(rows.length, "student")}, and moves ${countOf(moving, "total")}.`),
    left_out.map(([reason, count]) => h("p.notice.warn", `Left out, ${countOf(count, "student")}: ${reason}`)),
    rows.length > 0 && h("ul.rows", { tabIndex: 0 }, rows.map(({ name, before, after }) =>
      h("li", h("span", name), h("span.aside", before === after ? total(after) : [`${total(before)} → `, h("strong", total(after))])))),
  ];
}

/** For a change without a form of its own. If it fails, marking stops until the marker has seen that. */
export async function changeNow(action, options) {
  try {
    await change(action, options);
  } catch (failure) {
    if (failure.refused) return;
    const body = [h("p", prose(failure.message)), h("p", "All earlier changes are on disk. This one may not be.")];
    openDialog({ title: "Not saved", kind: "failed", body, verb: "Try again", accept: () => change(action, options) });
  }
}
