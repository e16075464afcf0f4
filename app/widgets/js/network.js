// Rows of layers, each a scatter of the nodes' states, joined by links as thick as their gates.
// Its data is `network_picture` of drej_core.figures.network, with `name`, `clock` and `largest`.

import { element, lifecycle } from "./shared.js";

const FULL_GATE_PIXELS = 14;
const STYLE = `
.drej-network {
  display: grid; gap: 0.3rem; container: network / inline-size;
  font-size: calc(0.8rem * var(--drej-scale, 1)); line-height: 1.3;
}
.drej-network .title { display: flex; flex-wrap: wrap; align-items: center; gap: 0 0.6rem; font-size: 1.1em; }
.drej-network .title > :first-child { min-width: 0; overflow-wrap: anywhere; }
.drej-network .status { margin-left: auto; font-variant-numeric: tabular-nums; }
.drej-network button {
  padding: 0 0.4em; margin-bottom: 2px; font: inherit; color: inherit; background: none; cursor: pointer;
  border: 1px solid #8c8c8c; border-radius: 0.4rem;
}
.drej-network .layers { display: flex; align-items: stretch; }
.drej-network .layer {
  flex: 3.4 1 0; min-width: 0; max-width: var(--largest);
  text-align: center; white-space: nowrap; container-type: inline-size;
}
.drej-network canvas {
  display: block; box-sizing: border-box; width: 100%; aspect-ratio: 1;
  border: 1px solid #8c8c8c; border-radius: 0.4rem;
}
.drej-network .link {
  flex: 1 1 0; min-width: 0; max-width: var(--largest); margin-bottom: 1.3em; text-align: center;
  display: flex; flex-direction: column; justify-content: center; container-type: inline-size;
}
.drej-network .link small { font-size: 0.85em; line-height: 1.2; white-space: nowrap; }
.drej-network .link i { display: block; margin-bottom: 2px; background: currentColor; opacity: 0.55; }
.drej-network .link.silent i { background: none; border-top: 1px dashed; }
.drej-network .key { display: flex; flex-wrap: wrap; gap: 0 0.7rem; }
.drej-network .key i { display: inline-block; width: 0.8em; height: 0.8em; margin-right: 0.3em; border-radius: 50%; }
@container network (max-width: 480px) {
  .drej-network .layers { display: grid; grid-template-columns: repeat(4, 1fr 3fr); }
}
@container (max-width: 58px) { .drej-network .link .wide, .drej-network .layer .wide { display: none; } }
@container (max-width: 20px) { .drej-network .link small { display: none; } }
`;
document.head.append(element("style", { textContent: STYLE }));

const percent = (share) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
const wide = (text) => element("span", { className: "wide" }, text);

// The last snapshot by the clock's epoch or, at rest, that of the row's own chosen epoch.
function frameAt({ frames, chosen }, clock) {
  const resting = clock.resting || clock.frame === Infinity;
  const epoch = resting ? (chosen ?? Infinity) : clock.frame + 1;
  return frames.findLast((frame) => frame.epoch <= epoch) ?? frames[0];
}

function scatter(canvas, points, { colours, classes, edge }) {
  const size = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.width = canvas.height = size;
  const pen = canvas.getContext("2d");
  const radius = Math.max(1.4 * devicePixelRatio, size / (classes.length < 50 ? 32 : 58));
  const scale = (size / 2 - radius) / edge;
  pen.globalAlpha = 0.8;
  for (let node = 0; 2 * node < points.length; node++) {
    pen.fillStyle = colours[classes[node]];
    pen.beginPath();
    pen.arc(size / 2 + scale * points[2 * node], size / 2 - scale * points[2 * node + 1], radius, 0, 7);
    pen.fill();
  }
}

function drawLink(link, row, place, gates) {
  const [first, last] = [(row.layers[place - 1] ?? 0) + 1, row.layers[place]];
  const span = first === last ? `Layer ${last}` : `The mean of layers ${first} to ${last}`;
  const heard = gates.map((gate, column) => ({ gate, rate: row.rates?.[column] })).filter((it) => it.gate !== null);
  const full = Math.min(FULL_GATE_PIXELS, (2 * FULL_GATE_PIXELS) / gates.length);
  link.replaceChildren(
    ...heard.flatMap(({ gate, rate }) => {
      const strand = element("i");
      if (row.links === "silent") return [strand];
      strand.style.height = `${Math.max(gate * full, 0.5)}px`;
      if (row.links === "open" || gates.length > 3) return [strand];
      return [element("small", {}, wide(rate ? `γ=${rate}: ` : "gate "), gate.toFixed(2)), strand];
    }),
  );
  const values = heard.map(({ gate, rate }) => (rate ? `gate ${gate} at γ=${rate}` : `gate ${gate}`));
  link.title = {
    gated: `${span}: ${values.join(", ")}`,
    open: "No gate: the neighbours are heard in full",
    silent: "No messages pass between nodes",
  }[row.links];
}

function unpinButton(handle, click) {
  // The second half of a double click would hit the row that has moved up.
  const onclick = ({ detail }) => detail < 2 && click(handle);
  return element("button", { ariaLabel: `Unpin ${handle}`, onclick }, "Unpin");
}

function createRow(row, click) {
  const [note, status] = [element("span"), element("span", { className: "status" })];
  const links = row.layers.map(() => element("div", { className: `link ${row.links}` }));
  const canvases = row.layers.map(() => element("canvas"));
  const parts = row.layers.flatMap((layer, place) => [
    links[place],
    element("div", { className: "layer" }, canvases[place], wide("layer "), String(layer)),
  ]);
  const picture = element("div", { className: "layers", role: "img" }, ...parts);
  const title = element("div", { className: "title" }, element("span", {}, element("b", {}, row.name), note));
  title.append(...(row.handle ? [unpinButton(row.handle, click)] : []), status);
  const root = element("div", { className: "row" }, title, picture);
  let onScreen;

  function draw(row, data, clock) {
    const noted = row.note ? ` · ${row.note}` : "";
    if (note.textContent !== noted) note.textContent = noted;
    const frame = frameAt(row, clock);
    const look = [frame?.epoch, frame?.positions, row.chosen, picture.clientWidth].join();
    if (look === onScreen) return;
    onScreen = look;
    if (!frame) {
      picture.ariaLabel = `${row.name}: no epoch yet`;
      status.textContent = "";
      delete root.dataset.epoch;
      for (const canvas of canvases) scatter(canvas, [], data);
      return;
    }
    const points = Int8Array.from(atob(frame.positions), (letter) => letter.charCodeAt(0));
    const each = 2 * data.classes.length;
    canvases.forEach((canvas, place) => {
      scatter(canvas, points.subarray(place * each, (place + 1) * each), data);
      canvas.title = `Layer ${row.layers[place]}: the nodes differ by ${percent(frame.spreads[place])} of their states' size`;
    });
    links.forEach((link, place) => drawLink(link, row, place, frame.gates[place]));
    status.textContent = `epoch ${frame.epoch}: validation ${(100 * frame.score).toFixed(1)}%`;
    const spreads = row.layers.map((layer, place) => `${percent(frame.spreads[place])} at layer ${layer}`);
    picture.ariaLabel = `${row.name}, epoch ${frame.epoch}. As a share of their states' size, the nodes differ by ${spreads.join(", ")}.`;
    root.dataset.epoch = frame.epoch;
  }

  return { root, draw };
}

function swatch({ colour, meaning }) {
  const dot = element("i");
  dot.style.background = colour;
  return element("span", {}, dot, meaning);
}

function createNetwork(parent, click) {
  const root = element("div", { className: "drej-network" });
  parent.append(root);
  let data, rows, shape, followed;

  function update(fresh) {
    data = fresh;
    root.dataset.name = data.name;
    root.style.setProperty("--largest", `${data.largest ?? 150}px`);
    root.style.setProperty("--rows", data.rows.length);
    const outline = data.rows.map(({ name, layers, links, rates }) => [name, layers, links, rates]);
    const freshShape = JSON.stringify([outline, data.legend, data.classes, data.caption]);
    if (freshShape === shape) return;
    shape = freshShape;
    rows = data.rows.map((row) => createRow(row, click));
    const key = element("div", { className: "key" }, element("span", {}, data.caption), ...data.legend.map(swatch));
    root.replaceChildren(...rows.map((row) => row.root), key);
  }

  function draw(clock) {
    followed = clock;
    rows.forEach((row, place) => row.draw(data.rows[place], data, clock));
  }

  const resizer = new ResizeObserver(() => followed && requestAnimationFrame(() => draw(followed)));
  resizer.observe(root);

  function destroy() {
    resizer.disconnect();
    root.remove();
  }

  return { update, draw, destroy };
}

export const { render, remove } = lifecycle(createNetwork);
