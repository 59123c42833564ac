// Talking to the server, and saying truthfully whether a change is saved.

import { byId, fill, points, prose } from "./dom.js";

const TIMEOUT_MS = 20000;
const POLL_MS = 3000;
const UNREACHABLE = "The server does not answer. Is `grader mark` still running?";

const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(8))].map((n) => n.toString(16).padStart(2, "0")).join("");

export const state = { view: null, marker: "", hideNames: false, unsaved: false, offline: "" };
// "view": the view has changed. "idle": no request is pending. "stop": something did not go as asked.
export const events = new EventTarget();
const announce = (name) => events.dispatchEvent(new Event(name));
const tab = sessionStorage.getItem("tab") ?? newId();
sessionStorage.setItem("tab", tab);
let pending = 0;
let started = 0;
let lastFailed = null;

export const isBusy = () => pending > 0;

/** `refused` tells a request that was understood and declined from one that failed. */
export class Failure extends Error {
  constructor(message, refused = false) {
    super(message);
    this.refused = refused;
  }
}

export function say(tone, text) {
  fill(byId("status"), prose(text)).className = tone;
}

async function post(route, body) {
  const viewer = { marker: state.marker, tab, hide_names: state.hideNames, student: state.view?.handle ?? "" };
  let response, text;
  try {
    response = await fetch(`api/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...viewer, ...body }),
      keepalive: route === "leave",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new Failure(UNREACHABLE);
  }
  if (response.ok) return JSON.parse(text);
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  const cause = plain ? text : `The server answered ${response.status}. Its terminal may say why.`;
  throw new Failure(cause, response.status === 422);
}

/** A request that the marker waits for. Keys pressed meanwhile are kept for afterwards. */
export async function ask(route, body = {}) {
  pending++;
  started++;
  document.body.setAttribute("aria-busy", "true");
  try {
    return await post(route, body);
  } catch (failure) {
    announce("stop");
    throw failure;
  } finally {
    if (--pending === 0) document.body.removeAttribute("aria-busy");
    announce("idle");
  }
}

function show(view) {
  state.view = view;
  state.offline = "";
  history.replaceState(null, "", `#${view.handle}`);
  announce("view");
}

export async function move(to, student = state.view?.handle ?? "") {
  const left = state.view;
  const { view, remark } = await ask("move", { to, student });
  show(view);
  if (left && left.handle !== view.handle && !state.unsaved) {
    const { total, max_total } = left.grade;
    say("plain", `All saved. ${left.name} ${total === null ? "has no total yet" : `has ${points(total)} / ${points(max_total)}`}.`);
  }
  if (remark) {
    // The keys that follow were meant for another student.
    announce("stop");
    say("info", remark);
  }
}

/** Returns a preview if the marker must first agree to one, and otherwise nothing. */
export async function send(action, options = {}) {
  const { handle, basis, seen } = state.view;
  const content = JSON.stringify([handle, action, options]);
  // The first attempt may have been saved and its answer lost. Under one id it counts once.
  const id = lastFailed?.content === content ? lastFailed.id : newId();
  say("plain", "Saving…");
  try {
    const { view, remark, preview } = await ask("change", { id, action, basis, seen, ...options });
    lastFailed = null;
    if (preview) {
      say("plain", "Nothing has changed yet.");
      return preview;
    }
    state.unsaved = false;
    show(view);
    say("good", `Saved. ${remark}`);
  } catch (failure) {
    if (!failure.refused) {
      lastFailed = { content, id };
      state.unsaved = true;
      announce("view");
    }
    say("bad", `Not saved. ${failure.message}`);
    throw failure;
  }
}

/** Shows what other markers, a regrade or marks.csv have changed. */
export function keepInStep() {
  const check = async () => {
    const before = started;
    const undisturbed = () => before === started && !pending && !document.querySelector("dialog");
    try {
      const { revision, also_here } = await post("poll", {});
      const behind = revision !== state.view.class.revision || also_here !== state.view.also_here;
      if ((behind || state.offline) && undisturbed()) {
        const { view } = await post("move", {});
        if (undisturbed()) show(view);
      }
    } catch (failure) {
      state.offline = failure.message;
      announce("view");
    }
    setTimeout(check, POLL_MS);
  };
  setTimeout(check, POLL_MS);
  addEventListener("pagehide", () => post("leave", {}).catch(() => {}));
}
