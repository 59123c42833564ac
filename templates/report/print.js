// Paper cannot be clicked, so what is closed opens while the page prints.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const box of closed) box.open = true;
  addEventListener("afterprint", () => closed.forEach((box) => (box.open = false)), { once: true });
});
