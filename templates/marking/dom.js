// Building elements. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.muted", {title}, child, ...)`. The properties are optional, and false children vanish. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.includes("-") || name === "role") element.setAttribute(name, value);
      else element[name] = value;
    }
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A sentence, with what it quotes in backticks set as code. */
export const prose = (text) =>
  text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? h("code", part) : part));

export const kbd = (key) => h("kbd", key);
export const badge = (tone, text) => h(`span.badge.${tone}`, text);
export const points = (n) => (n === null ? "–" : String(Math.round(n * 100) / 100).replace("-", "−"));
export const signed = (n) => (n > 0 ? "+" : "") + points(n);
export const countOf = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** The keys that apply an item: 1 to 9, then a full stop for each ten, as in `.2` for 12. */
export const keysOf = (number) => ".".repeat(number / 10) + (number % 10);
