// The small graph. Its nodes are buttons, placed in percent, so it fits any width by itself.

import { button, indexOf, keyed, lighting, shown, svg, valueKey } from "./by_hand_shared.js";
import { element } from "./shared.js";

const ARROWS = { ArrowLeft: [-3, 0], ArrowRight: [3, 0], ArrowUp: [0, -3], ArrowDown: [0, 3] };
const DRAG_PIXELS = 5;
const STRONGEST_FILL = 60; // percent; the text must show on it in both themes
const HINTS = {
  reading: "Click a node to follow it.",
  editing: "Click a node to follow it. Drag it, or drag its + to link or unlink.",
};

export function createGraph(state, actions, editor) {
  const buttons = new Map();
  let dragged = null; // the node or the handle that is held, and where it is now

  const lines = svg("svg", { "aria-hidden": true });
  const handle = element("span", { className: "handle", ariaHidden: true }, "+");
  const field = element("div", { className: "field" }, lines, handle);
  const hint = element("p", { className: "hint" });
  const frame = element("div", { className: "frame" }, field);
  const root = element("div", { className: "graph", role: "group", ariaLabel: "The graph" }, frame, hint);

  function spotOf({ clientX, clientY }) {
    const box = field.getBoundingClientRect();
    const percent = (part, whole) => Math.max(0, Math.min((100 * part) / whole, 100));
    return { x: percent(clientX - box.x, box.width), y: percent(clientY - box.y, box.height) };
  }

  function draggable(part, name, drop) {
    part.onpointerdown = (start) => {
      if (!state.data.editable || start.button !== 0) return;
      part.setPointerCapture(start.pointerId);
      part.onpointermove = (event) => {
        const pixels = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
        if (!dragged && pixels < DRAG_PIXELS) return;
        dragged = { name, ...spotOf(event) };
        draw();
      };
    };
    part.onpointerup = part.onpointercancel = (event) => {
      const dropped = dragged && event.type === "pointerup";
      dragged = part.onpointermove = null;
      if (dropped) drop(event);
      draw();
    };
  }

  draggable(handle, null, (event) => {
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const target = [...buttons].find(([, made]) => under.includes(made))?.[0];
    if (target && target !== state.followed) editor.toggleLink(state.followed, target);
    else if (!target && under.includes(frame)) editor.add(spotOf(event), state.followed);
  });
  frame.ondblclick = (event) => {
    if (state.data.editable && !event.target.closest(".node, .handle")) editor.add(spotOf(event));
  };

  function createNode(name) {
    const made = button("", () => actions.show({ followed: name }), { className: "node" });
    made.append(element("small", {}, name), element("b"));
    draggable(made, name, (event) => editor.move(name, spotOf(event)));
    made.onkeydown = (event) => {
      const [arrow, deletes] = [ARROWS[event.key], ["Delete", "Backspace"].includes(event.key)];
      if (!state.data.editable || event.altKey || !(arrow || deletes)) return;
      event.preventDefault();
      const { x, y } = state.sketch.nodes.find((node) => node.name === name);
      if (arrow) return editor.move(name, { x: x + arrow[0], y: y + arrow[1] });
      editor.remove(name);
      buttons.get(state.followed).focus();
    };
    const later = [...buttons.keys()].sort().find((other) => other > name);
    field.insertBefore(keyed(lighting(made, actions, [name, valueKey(name)]), name), buttons.get(later) ?? handle);
    buttons.set(name, made);
    return made;
  }

  function line(from, to, attributes = {}) {
    const ends = { x1: `${from.x}%`, y1: `${from.y}%`, x2: `${to.x}%`, y2: `${to.y}%` };
    return svg("line", { ...ends, ...attributes });
  }

  function place(part, { x, y }) {
    Object.assign(part.style, { left: `${x}%`, top: `${y}%` });
  }

  function draw() {
    const { data, sketch, followed, depth } = state;
    const spots = Object.fromEntries(sketch.nodes.map((it) => [it.name, it.name === dragged?.name ? dragged : it]));
    const largest = Math.max(...[...data.states[0], ...data.states[depth]].map(Math.abs)) || 1;
    for (const [name, made] of buttons) {
      if (!spots[name] && buttons.delete(name)) made.remove();
    }
    for (const { name, value: first } of sketch.nodes) {
      const made = buttons.get(name) ?? createNode(name);
      const index = indexOf(data, name);
      const value = depth && index >= 0 ? data.states[depth][index] : first;
      const strength = STRONGEST_FILL * Math.min(Math.abs(value) / largest, 1);
      const hears = (kernel) => name !== followed && kernel.shares[indexOf(data, followed)]?.[index];
      const neighbours = sketch.links.filter((it) => it.includes(name)).map((it) => it.replace(name, ""));
      place(made, spots[name]);
      made.style.setProperty("--fill", `${value < 0 ? data.colours.below : data.colours.above} ${strength}%`);
      made.style.setProperty("--ring", data.kernels.find(hears)?.colour ?? "transparent");
      made.lastChild.textContent = shown(value);
      made.ariaLabel = `Node ${name}: ${shown(value)}, linked to ${neighbours.join(", ") || "none"}`;
      made.ariaPressed = name === followed;
      made.ariaDescription = data.editable ? "The arrow keys move it, and Delete removes it." : null;
    }
    lines.replaceChildren(...sketch.links.map((it) => keyed(line(spots[it[0]], spots[it[1]]), it)));
    if (dragged?.name === null) lines.append(line(spots[followed], dragged, { class: "new" }));
    place(handle, spots[followed]);
    hint.textContent = data.editable ? HINTS.editing : HINTS.reading;
  }

  return { root, draw };
}
