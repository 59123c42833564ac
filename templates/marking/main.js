// Starts the page, and turns keys into commands in the order in which they were pressed.

import { drawCode } from "./code.js";
import { applyNumber, commandOf, remove, take } from "./commands.js";
import { topDialog } from "./dialogs.js";
import { drawPanels } from "./panels.js";
import { events, Failure, isBusy, keepInStep, move, say, state } from "./server.js";

// A held key may walk through lines and students, but must not apply an item over and over.
const REPEATING = /^(Arrow\w+|[jkfFb \[\]])$/;
// Keys pressed while a request is pending. Each is meant for the screen that the request brings.
const waiting = [];
let tens = 0;

function runKey(key) {
  const offset = tens;
  tens = key === "." ? tens + 10 : 0;
  if (/^\d$/.test(key)) applyNumber(offset + Number(key));
  else commandOf(key)?.();
}

/** Does in a dialog what the browser would have done with the key. */
function typeKey(dialog, key, shiftKey) {
  const field = dialog.contains(document.activeElement) ? document.activeElement : dialog;
  if (!field.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true, cancelable: true }))) return;
  if (key === "Tab") {
    const fields = [...dialog.querySelectorAll("input, textarea, select, button")];
    const next = fields.at((fields.indexOf(field) + (shiftKey ? -1 : 1)) % fields.length);
    next.focus();
    if (next.tagName === "INPUT") next.select();
  } else if (typeof field.selectionStart === "number" && (key.length === 1 || key === "Backspace" || key === "Enter")) {
    const { selectionStart: start, selectionEnd: end } = field;
    if (key === "Backspace") field.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
    else field.setRangeText(key === "Enter" ? "\n" : key, start, end, "end");
    field.dispatchEvent(new Event("input"));
  }
}

function catchUp() {
  // In a task of its own, so that whatever the last key or answer set going has happened.
  setTimeout(() => {
    if (isBusy() || !waiting.length) return;
    const { key, shiftKey } = waiting[0];
    if (topDialog()) typeKey(topDialog(), key, shiftKey);
    else runKey(key);
    waiting.shift();
    catchUp();
  });
}

addEventListener("keydown", (event) => {
  const altGraph = event.getModifierState("AltGraph");
  const shortcut = event.metaKey || (!altGraph && (event.ctrlKey || (event.altKey && event.key.length > 1)));
  if (!event.isTrusted || shortcut || event.isComposing || !state.view || /^(F\d+|Shift|Alt.*)$/.test(event.key)) return;
  if (isBusy() || waiting.length) {
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) waiting.push(event);
  } else if (!topDialog()) {
    const presses = /^(Enter| )$/.test(event.key) && event.target.matches("button, summary");
    if (presses || !(/^[\d.]$/.test(event.key) || commandOf(event.key))) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.test(event.key)) runKey(event.key);
  }
}, true);

addEventListener("click", (event) => {
  if (isBusy()) event.stopPropagation();
  // Enter and Space are commands again after a click.
  else if (event.detail && !topDialog()) event.target.closest("button, summary")?.blur();
}, true);

addEventListener("beforeunload", (event) => {
  if (isBusy() || waiting.length || topDialog()?.querySelector("textarea")?.value) event.preventDefault();
});

addEventListener("unhandledrejection", (event) => {
  say("bad", event.reason.message);
  if (event.reason instanceof Failure) event.preventDefault();
});

events.addEventListener("idle", catchUp);
events.addEventListener("stop", () => waiting.splice(0));
events.addEventListener("view", () => {
  drawPanels();
  drawCode({ comment: commandOf("c"), take, remove: (note) => remove("line", note.id) });
});

async function start() {
  const settings = await (await fetch("settings")).json();
  const chosen = JSON.parse(localStorage.getItem("marker"))?.[location.pathname];
  state.marker = chosen ?? settings.marker;
  state.hideNames = Boolean(localStorage.getItem("hide-names"));
  await move("here", location.hash.slice(1));
  say("plain", "Each change is saved at once.");
  keepInStep();
  // A further browser may be a further marker's.
  if (!chosen && !settings.first_browser) commandOf("@")();
}

start();
