// A scene's picture on a page without Streamlit: its panels, player and slider. Its data is
// `picture_data` of drej_core.figures.scenes.plain. It needs style.css, by_hand.css and picture.css.

import * as byHand from "./by_hand.js";
import * as chart from "./chart.js";
import * as graph from "./graph.js";
import * as network from "./network.js";
import * as player from "./player.js";
import { element } from "./shared.js";

const MODULES = { by_hand: byHand, chart, graph, network, player };

function asTable({ header, rows }) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", header), ...rows.map((cells) => row("td", cells)));
}

function gateSlider(gates, gate, move) {
  const shown = element("output", {}, String(gate));
  const slider = element("input", { type: "range", max: gates.length - 1, value: gates.indexOf(gate) });
  slider.oninput = () => {
    shown.textContent = slider.ariaValueText = gates[slider.value];
    move(gates[slider.value]);
  };
  return element("label", { className: "gate" }, "Gate", slider, shown);
}

// `mount` draws a module, or redraws it in place, and `unmountAll` follows its parents' removal.
export function mounter(ink) {
  const mounted = new Map();

  function mount(parentElement, module, data, onClick) {
    mounted.set(parentElement, MODULES[module]);
    const component = { parentElement, setTriggerValue: (_, value) => onClick?.(value) };
    const usual = module === "player" ? { complete: true, autoplay: true, start: 0 } : {};
    return MODULES[module].render(component, { ...usual, ...data, ink });
  }

  const unmountAll = () => mounted.forEach((module, parentElement) => module.remove({ parentElement }));
  return { mount, unmountAll };
}

// `gate` is where the slider starts, and `atGate(gate)` gives, or promises, the picture at another.
// It returns `drawn`, a promise that fails if a library does not load, and `remove`.
export function showPicture(parent, picture, { gate, atGate, height = 300 } = {}) {
  const { mount, unmountAll } = mounter(picture.ink);
  const controls = element("div", { className: "controls" });
  const bodies = picture.panels.map(({ table }) => element("div", {}, table ? asTable(table) : ""));
  const titles = bodies.map(() => element("figcaption"));
  const figures = bodies.map((body, k) => element("figure", {}, titles[k], body));
  const panels = element("div", { className: "panels" }, ...figures);
  const footnote = element("p", { className: "footnote" });
  const root = element("div", { className: "drej-picture" }, controls, panels, footnote);
  const clock = picture.player && picture.name;
  let wantedGate = gate;

  function draw(fresh) {
    footnote.textContent = fresh.footnote;
    const drawing = fresh.panels.map(({ title, module, data }, k) => {
      titles[k].textContent = title;
      return module && mount(bodies[k], module, { ...data, clock, height });
    });
    return Promise.all(drawing);
  }

  async function move(to) {
    wantedGate = to;
    const fresh = await atGate(to);
    if (wantedGate === to) draw(fresh);
  }

  function remove() {
    root.remove();
    unmountAll();
  }

  parent.append(root);
  if (picture.gates.length) controls.append(gateSlider(picture.gates, gate, move));
  const drawn = draw(picture).then(() => {
    if (!picture.player) return; // it starts only now, or a slow line would miss its first frames
    const playing = { ...picture.player, subject: picture.name, clock };
    return mount(controls.appendChild(element("div")), "player", playing);
  });
  return { drawn, remove };
}
