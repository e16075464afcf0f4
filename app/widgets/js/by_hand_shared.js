// What the parts of "One layer by hand" share.

import { element } from "./shared.js";

export function shown(number, decimals = 2) {
  const large = Math.abs(number) >= 1e4;
  const text = large ? number.toExponential(1).replace("+", "") : Number(number.toFixed(decimals));
  return String(text).replace("-", "−");
}

export const linkBetween = (one, other) => [one, other].sort().join("");

// The node's place in the engine's lists; −1 for one that the engine has yet to see.
export const indexOf = (data, name) => data.nodes.findIndex((node) => node.name === name);

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(text, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

// A node's key is its name, and a link's is the two names.
export const valueKey = (name) => `value of ${name}`;

// Lets `light` find the part.
export function keyed(part, key) {
  part.dataset.key = key;
  return part;
}

// While the part is under the pointer or has the focus, its sources are lit.
export function lighting(part, actions, sources) {
  part.onpointerenter = part.onfocus = () => actions.light(sources);
  part.onblur = () => actions.light();
  part.onpointerleave = (event) => event.pointerType === "touch" || actions.light();
  return part;
}
