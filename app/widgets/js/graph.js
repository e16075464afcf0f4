// A graph on vis-network's canvas, which brings zoom, pan and touch. Edges and nodes are painted
// in a few batched paths through its drawing hooks: as items they cost 100 ms a frame on Cora.

import { element, library, lifecycle, onKeys, theme } from "./shared.js";

const MOST_NAMED = 12;
const REACH = 14; // pixels within which the pointer picks a node
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "Arrow keys move between nodes, Page Up and Page Down go through all, + and - zoom.";
const MOST_KEPT_APART = 200; // nodes; in a larger graph they would shrink to nothing

function createGraph(parent, click) {
  const canvas = element("div", { className: "canvas", role: "application", tabIndex: 0 });
  const legend = element("div", { className: "legend" });
  const tip = element("div", { className: "tip", role: "status" });
  const tools = element(
    "div",
    { className: "tools" },
    element("button", { onclick: fit }, "Fit"),
    " ",
    element("button", { onclick: savePng }, "PNG"),
  );
  const root = element("div", { className: "drej-graph" }, canvas, legend, tools, tip);
  parent.append(root);
  const network = new vis.Network(canvas, {}, { physics: false, autoResize: false });
  canvas.querySelector(".vis-network").tabIndex = -1;
  const edgeLayer = element("canvas");
  let data, look, shown, fitted, edgePath, edgeView, zoomed, size, closest;
  let cursor = null; // the node that the keyboard is on

  const at = (node) => [data.positions[2 * node], -data.positions[2 * node + 1]];
  const colour = (swatch) => (swatch.colour === data.ink ? look.ink : swatch.colour);

  function fit() {
    const [xs, ys] = [0, 1].map((axis) => data.ids.map((_, node) => at(node)[axis]));
    const [[left, right], [top, bottom]] = [xs, ys].map((it) => [Math.min(...it), Math.max(...it)]);
    const names = data.ids.length > MOST_NAMED ? 0 : 28 * look.scale;
    const margin = 16 + 4 * baseRadius() + names;
    const across = (canvas.clientWidth - margin) / (right - left || 1000);
    fitted = Math.max(Math.min(across, (canvas.clientHeight - margin) / (bottom - top || 1)), 1e-3);
    network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale: fitted });
    zoomed = false;
  }

  function baseRadius() {
    const room = Math.min(canvas.clientWidth, canvas.clientHeight) / Math.sqrt(data.ids.length);
    return Math.min(15, Math.max(1.6, 0.14 * room + 1.2)) * Math.sqrt(look.scale);
  }

  function closestPair() {
    if (data.ids.length > MOST_KEPT_APART) return Infinity;
    const places = data.ids.map((_, node) => at(node));
    const gaps = places.flatMap(([x, y], k) => places.slice(k + 1).map(([a, b]) => Math.hypot(x - a, y - b)));
    return Math.min(...gaps);
  }

  function nodeRadius(pixel) {
    const wanted = baseRadius() * pixel * Math.max(1, network.getScale() / fitted) ** 0.35;
    const largest = Math.max(...data.swatches.map(({ size }) => size));
    return Math.min(wanted, Math.max(2 * pixel, (0.48 * closest) / largest));
  }

  function nearest(point) {
    let [best, least] = [null, (REACH + baseRadius()) / network.getScale()];
    data.ids.forEach((_, node) => {
      const [x, y] = at(node);
      const distance = Math.hypot(x - point.x, y - point.y);
      if (distance < least) [best, least] = [node, distance];
    });
    return best;
  }

  function paint(context) {
    if (!shown || !context.canvas.width || !context.canvas.height) return;
    const pixel = 1 / network.getScale();
    const radius = nodeRadius(pixel);
    paintEdges(context, pixel);
    if (data.directed) paintArrows(context, radius);

    const size = (node) => data.swatches[shown[node]].size;
    for (const node of [...shown.keys()].sort((a, b) => size(a) - size(b))) {
      context.fillStyle = colour(data.swatches[shown[node]]);
      context.beginPath();
      context.arc(...at(node), radius * size(node), 0, 2 * Math.PI);
      context.fill();
    }
    context.strokeStyle = context.fillStyle = look.ink;
    context.lineWidth = 2 * pixel;
    for (const node of data.marked) {
      context.beginPath();
      context.arc(...at(node), 1.5 * radius + 4 * pixel, 0, 2 * Math.PI);
      context.stroke();
    }
    if (cursor !== null) {
      const [[x, y], half] = [at(cursor), 1.5 * radius + 7 * pixel];
      context.strokeRect(x - half, y - half, 2 * half, 2 * half);
    }
    if (data.ids.length > MOST_NAMED) return;
    Object.assign(context, { font: `${14 * look.scale * pixel}px ${look.font}`, textAlign: "center" });
    data.ids.forEach((id, node) => context.fillText(id, at(node)[0], at(node)[1] - 2.2 * radius));
  }

  // The edges change only with the view, so their picture is kept from frame to frame.
  function paintEdges(context, pixel) {
    const { width, height } = context.canvas;
    const view = `${data.shape} ${width} ${height} ${context.getTransform()}`;
    if (view !== edgeView) {
      edgeView = view;
      const layer = Object.assign(edgeLayer, { width, height }).getContext("2d");
      layer.setTransform(context.getTransform());
      layer.strokeStyle = `rgba(140,140,140,${data.edges.length > 2000 ? 0.22 : 0.55})`;
      layer.lineWidth = pixel; // wider lines take Chromium's slow path
      layer.stroke(edgePath);
    }
    context.save();
    context.resetTransform();
    context.drawImage(edgeLayer, 0, 0);
    context.restore();
  }

  function paintArrows(context, radius) {
    context.fillStyle = "rgb(140,140,140)";
    for (let k = 0; k < data.edges.length; k += 2) {
      const [[x, y], [toX, toY]] = [at(data.edges[k]), at(data.edges[k + 1])];
      context.save();
      context.translate((x + toX) / 2, (y + toY) / 2);
      context.rotate(Math.atan2(toY - y, toX - x));
      context.scale(radius / 2, radius / 2);
      context.fill(new Path2D("M1 0L-1 1V-1Z"));
      context.restore();
    }
  }

  function savePng() {
    const source = canvas.querySelector("canvas");
    const [density, width] = [source.width / canvas.clientWidth, canvas.clientWidth];
    const copy = element("canvas");
    const context = copy.getContext("2d");
    const em = 13 * look.scale;
    const font = (context.font = `${em}px ${look.font}`);
    let [x, y] = [em, canvas.clientHeight + em];
    const entries = data.legend.map((swatch) => {
      const room = context.measureText(swatch.meaning).width + 2.2 * em;
      if (x > em && x + room > width) [x, y] = [em, y + 1.5 * em];
      x += room;
      return [swatch, x - room, y];
    });
    copy.width = source.width;
    copy.height = entries.length ? (y + em) * density : source.height;
    context.fillStyle = look.paper;
    context.fillRect(0, 0, copy.width, copy.height);
    context.drawImage(source, 0, 0);
    context.scale(density, density);
    Object.assign(context, { font, textBaseline: "middle" });
    for (const [swatch, left, middle] of entries) {
      context.fillStyle = colour(swatch);
      context.beginPath();
      context.arc(left + 0.4 * em, middle, 0.4 * em, 0, 2 * Math.PI);
      context.fill();
      context.fillStyle = look.ink;
      context.fillText(swatch.meaning, left + 1.2 * em, middle);
    }
    element("a", { href: copy.toDataURL(), download: `${data.name}.png` }).click();
  }

  function resize() {
    const now = `${canvas.clientWidth}×${canvas.clientHeight}`;
    if (!data || !canvas.clientWidth || now === size) return;
    size = now;
    network.setSize("100%", "100%");
    if (!zoomed) fit();
    network.redraw();
  }

  function update(fresh) {
    const reshaped = fresh.shape !== data?.shape;
    [data, look, shown] = [fresh, theme(root), null];
    root.style.height = `${data.height}px`;
    root.dataset.name = data.name;
    legend.replaceChildren(
      ...data.legend.map((swatch) => {
        const dot = element("i");
        dot.style.background = colour(swatch);
        return element("span", {}, dot, swatch.meaning);
      }),
    );
    if (!reshaped) return;
    edgePath = new Path2D();
    for (let k = 0; k < data.edges.length; k += 2) {
      edgePath.moveTo(...at(data.edges[k]));
      edgePath.lineTo(...at(data.edges[k + 1]));
    }
    [zoomed, size, cursor, closest] = [false, null, null, closestPair()];
    tell(null);
    resize();
  }

  function describe() {
    const counts = data.swatches.map(() => 0);
    for (const swatch of shown) counts[swatch] += 1;
    const kinds = data.swatches.flatMap(({ meaning }, k) =>
      meaning && counts[k] ? [`${meaning}: ${counts[k]}`] : [],
    );
    const size = `A graph of ${data.ids.length} nodes and ${data.edges.length / 2} edges.`;
    const keys = data.clickable ? `${KEYS} Enter chooses.` : KEYS;
    return [data.description, size, kinds.length && `${kinds.join("; ")}.`, keys].filter(Boolean).join(" ");
  }

  function draw({ frame }) {
    shown = data.index.slice();
    for (const [places, swatches] of data.changes.slice(0, frame + 1)) {
      places.forEach((place, k) => (shown[place] = swatches[k]));
    }
    network.redraw();
    canvas.ariaLabel = describe();
    root.dataset.marked = data.marked.map((node) => data.ids[node]).join();
  }

  network.on("afterDrawing", paint);
  for (const event of ["zoom", "dragEnd"]) network.on(event, () => (zoomed = true));
  network.on("click", ({ pointer }) => {
    const node = nearest(pointer.canvas);
    if (node !== null && data.clickable) click(data.ids[node]);
  });
  canvas.onmouseleave = () => tell(null);
  canvas.onmousemove = ({ offsetX: x, offsetY: y }) => {
    const node = shown ? nearest(network.DOMtoCanvas({ x, y })) : null;
    canvas.style.cursor = node !== null && data.clickable ? "pointer" : "grab";
    tell(node, { x, y });
  };
  canvas.onfocus = () => canvas.matches(":focus-visible") && moveCursor(data.marked[0] ?? 0);
  canvas.onblur = () => moveCursor(null);
  onKeys(canvas, (key) => {
    const [from, count] = [cursor ?? data.marked[0] ?? 0, data.ids.length];
    if (key in ARROWS) moveCursor(nextTowards(from, ARROWS[key]));
    else if (key === "PageDown") moveCursor((from + 1) % count);
    else if (key === "PageUp") moveCursor((from + count - 1) % count);
    else if (key === "+" || key === "-") zoomOn(from, key === "+" ? 1.5 : 1 / 1.5);
    else if (data.clickable && (key === "Enter" || key === " ")) click(data.ids[from]);
    else return false;
    return true;
  });

  function tell(node, { x, y } = {}) {
    if (node === null || !shown) return tip.replaceChildren();
    const name = data.classNames[data.labels[node]] ?? "no label";
    const lines = new Set([name, data.swatches[shown[node]].meaning]);
    tip.textContent = [`Node ${data.ids[node]}`, ...lines].filter(Boolean).join("\n");
    tip.style.left = `${Math.max(0, Math.min(x + 14, root.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${Math.min(y + 14, root.clientHeight - tip.offsetHeight)}px`;
  }

  function pixelOf(node) {
    const [x, y] = at(node);
    return network.canvasToDOM({ x, y });
  }

  function moveCursor(node) {
    cursor = node;
    if (node === null) tell(null);
    else {
      const { x, y } = pixelOf(node);
      const inView = x > 0 && y > 0 && x < canvas.clientWidth && y < canvas.clientHeight;
      if (!inView) return zoomOn(node, 1);
      tell(node, { x, y });
    }
    network.redraw();
  }

  function zoomOn(node, factor) {
    const [x, y] = at(node);
    network.moveTo({ position: { x, y }, scale: network.getScale() * factor });
    zoomed = true;
    tell(node, pixelOf(node));
  }

  // The nearest node that way, where a step aside counts double.
  function nextTowards(from, [right, down]) {
    let [best, least] = [from, Infinity];
    data.ids.forEach((_, node) => {
      const [x, y] = [0, 1].map((axis) => at(node)[axis] - at(from)[axis]);
      const [ahead, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
      if (ahead > 0 && ahead + 2 * aside < least) [best, least] = [node, ahead + 2 * aside];
    });
    return best;
  }

  const resizer = new ResizeObserver(resize);
  resizer.observe(canvas);

  // For scripts that drive the page.
  root.graphView = {
    network,
    colours: () => shown.map((swatch) => colour(data.swatches[swatch])),
    pixelOf: (id) => pixelOf(data.ids.indexOf(id)),
    radii: () => shown.map((swatch) => data.swatches[swatch].size * nodeRadius(1 / fitted) * fitted),
  };

  function destroy() {
    resizer.disconnect();
    network.destroy();
    root.remove();
  }

  return { update, draw, destroy };
}

export const { render, remove } = lifecycle(createGraph, () => library("vis", "vis-network.min.js"));
