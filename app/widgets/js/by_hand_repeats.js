// The layer, repeated: every node's value by depth, beside what the spectrum predicts.

import { button, keyed, shown, svg, valueKey } from "./by_hand_shared.js";
import { element } from "./shared.js";

const TICK_MS = 160;
const LABEL_GAP = 9; // percent of the chart's height
const DEPTH_TICKS = 10;

// The names at the lines' starts. Those that would overlap share a label.
function startLabels(nodes, heightOf) {
  const labels = [];
  for (const { name, value } of [...nodes].sort((a, b) => b.value - a.value)) {
    const top = heightOf(value);
    if (!labels.length || top - labels.at(-1).top >= LABEL_GAP) labels.push({ top, names: [] });
    labels.at(-1).names.push(keyed(element("span", {}, name), valueKey(name)));
  }
  return labels.map(({ top, names }) => mark("start", 0, top, ...names));
}

function mark(className, left, top, ...content) {
  const made = element("span", { className }, ...content);
  Object.assign(made.style, { left: `${left}%`, top: `${top}%` });
  return made;
}

function chart({ data, followed, depth }) {
  const states = data.states.slice(0, data.repeats + 1);
  const [low, high] = [Math.min(0, ...states.flat()), Math.max(1, ...states.flat())];
  const across = (layers) => (100 * layers) / data.repeats;
  const down = (value) => (100 * (high - value)) / (high - low);
  const upright = (layers, kind) => svg("path", { d: `M${across(layers)} 0V100`, class: kind });
  const lines = data.nodes.map(({ name }, index) => {
    const points = states.map((values, layers) => `${across(layers)},${down(values[index])}`).join(" ");
    return keyed(svg("polyline", { points, class: name === followed ? "followed" : "" }), valueKey(name));
  });
  const ticks = states.map((_, layers) => layers).filter((layers) => layers % DEPTH_TICKS === 0);
  const marks = [
    ...startLabels(data.nodes, down),
    ...[low, high].map((value) => mark("value", 100, down(value), shown(value, 1))),
    ...ticks.map((layers) => mark("tick", across(layers), 100, layers === data.repeats ? `${layers} layers` : layers)),
  ];
  if (data.halving !== null && data.halving <= data.repeats) {
    lines.push(upright(data.halving, "halving"));
    marks.push(mark("halved", across(data.halving), 0, "predicted halving"));
  }
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return [svg("svg", box, upright(depth, "now"), ...lines), ...marks];
}

function figuresOf({ gap, halving }) {
  const layers = halving === null ? "never" : halving < 1 ? "under 1 layer" : `${halving.toFixed(1)} layers`;
  return { "Spectral gap": gap === null ? "none" : gap.toFixed(3), "Predicted halving": layers };
}

// A figure that has just moved says what it was.
function outlook(data, earlier) {
  const before = figuresOf(earlier ?? data);
  const figures = Object.entries(figuresOf(data)).map(([name, text]) => {
    const was = element("dd", { className: "hint" }, before[name] === text ? "" : `was ${before[name]}`);
    return element("div", {}, element("dt", {}, name), element("dd", { className: "figure" }, text), was);
  });
  return [element("dl", {}, ...figures), ...data.outlook.map((it) => element("p", {}, it))];
}

export function createRepeats(state, actions) {
  let timer = null;

  function goTo(depth, playing = false) {
    clearTimeout(timer);
    timer = playing && depth < state.data.repeats ? setTimeout(() => goTo(depth + 1, true), TICK_MS) : null;
    actions.show({ depth });
  }

  const afterThis = () => (state.depth + 1) % (state.data.repeats + 1);
  const apply = button("", () => goTo(afterThis()), { className: "apply" });
  const play = button("", () => (timer ? goTo(state.depth) : goTo(afterThis(), true)), { className: "play" });
  const slider = element("input", { type: "range", min: 0, ariaLabel: "Layers applied" });
  slider.oninput = () => goTo(slider.valueAsNumber);
  const caption = element("span", { className: "caption" });
  const plot = element("div", { className: "plot", role: "img" });
  const prediction = element("div", { className: "outlook", role: "status" });
  const controls = element("div", { className: "controls" }, apply, play, slider, caption);
  const root = element("div", { className: "repeats" }, element("div", {}, controls, plot), prediction);
  let predicted = null;

  function draw() {
    const { data, depth } = state;
    const range = (layers) => [Math.min, Math.max].map((end) => shown(end(...data.states[layers]))).join(" to ");
    apply.textContent = depth < data.repeats ? "Apply the layer" : "Back to the start";
    play.textContent = timer ? "Pause" : "Repeat";
    Object.assign(slider, { max: data.repeats, value: depth });
    caption.textContent = `After ${depth} ${depth === 1 ? "layer" : "layers"}: ${range(depth)}`;
    plot.ariaLabel = `Each node's value by layer: ${range(0)} at first, and ${range(data.repeats)} after ${data.repeats} layers.`;
    plot.replaceChildren(...chart(state));
    // A screen reader speaks each redrawing of it.
    const subject = (it) => it && JSON.stringify([figuresOf(it), it.outlook]);
    if (subject(data) !== subject(predicted)) prediction.replaceChildren(...outlook(data, predicted));
    predicted = data;
  }

  return { root, draw, destroy: () => clearTimeout(timer) };
}
