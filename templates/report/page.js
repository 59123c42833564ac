"use strict";

// Conveniences only: the page reads the same without them.

function addButton(box, label, act) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = label;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", () => act(box, button));
  (box.querySelector(".caption") || box).append(button);
}

function textOf(box) {
  const exact = box.dataset.exact;
  return exact ? decodeURIComponent(exact) : box.querySelector("pre").textContent;
}

async function copy(box, button) {
  try {
    await navigator.clipboard.writeText(textOf(box));
    button.textContent = "Copied";
  } catch {
    // Pages that are not served securely have no clipboard.
    getSelection().selectAllChildren(box.querySelector("pre"));
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function download(box) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([textOf(box)], { type: "application/octet-stream" }));
  link.download = box.dataset.download;
  link.click();
}

// Returns the target if it was out of sight. Scrolling is otherwise left to the browser, which
// must first note where the reader was, or Back would not return there.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  let opened = null;
  for (let box = target; box; box = box.parentElement) {
    if (box.tagName === "DETAILS" && !box.open) [box.open, opened] = [true, target];
  }
  return opened;
}

for (const box of document.querySelectorAll("[data-copy]")) {
  addButton(box, "Copy", copy);
  if (box.dataset.download) addButton(box, "Download", download);
}
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash)?.scrollIntoView());
reveal(location.hash)?.scrollIntoView();
{% include "report/print.js" %}
