// A slider over a list of numbers holds a place in that list. This tells a screen reader the number.

import { lifecycle } from "./shared.js";

function createStops(parent) {
  const bar = parent.closest(".st-key-scene-bar");
  let data;

  function draw() {
    const slider = bar?.querySelector(`input[type=range][aria-label="${data.label}"]`);
    if (!slider) return;
    const [ariaValueMin, ariaValueMax] = [data.stops[0], data.stops.at(-1)];
    Object.assign(slider, { ariaValueMin, ariaValueMax, ariaValueNow: slider.ariaValueText });
  }

  const observer = new MutationObserver(draw);
  // While a page gives way to one with no bar, Streamlit may mount this once more, outside it.
  if (bar) observer.observe(bar, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });
  return { update: (fresh) => (data = fresh), draw, destroy: () => observer.disconnect() };
}

export const { render, remove } = lifecycle(createStops);
