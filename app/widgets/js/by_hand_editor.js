// The edits of the small graph, and a row of controls that makes them without any dragging.

import { button, linkBetween } from "./by_hand_shared.js";
import { element } from "./shared.js";

const GRID = [4, 20, 35, 50, 65, 80, 96];
const ROOM = 20; // between nodes, in percent of the picture
const within = (number, low, high) => Math.max(low, Math.min(number, high));
const onPicture = ({ x, y }) => ({ x: within(Math.round(x), 0, 100), y: within(Math.round(y), 0, 100) });

export function createEditor(state, actions) {
  const nodeNamed = (name) => state.sketch.nodes.find((node) => node.name === name);
  const freeName = () => state.data.limits.names.find((name) => !nodeNamed(name));

  function changed(name, changes) {
    return state.sketch.nodes.map((node) => (node.name === name ? { ...node, ...changes } : node));
  }

  // The nearest spot with room enough or, failing that, the roomiest.
  function spotNear(node) {
    const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    const room = (spot) => Math.min(ROOM, ...state.sketch.nodes.map((it) => apart(it, spot)));
    const spots = GRID.flatMap((x) => GRID.map((y) => ({ x, y })));
    return spots.sort((a, b) => room(b) - room(a) || apart(a, node) - apart(b, node))[0];
  }

  const edits = {
    add(spot, linkedTo) {
      const name = freeName();
      if (!name) return;
      const { nodes, links } = state.sketch;
      state.followed = name;
      actions.edit({
        nodes: [...nodes, { name, value: 0, ...onPicture(spot) }],
        links: linkedTo ? [...links, linkBetween(name, linkedTo)] : links,
      });
    },
    remove(name) {
      const { nodes, links } = state.sketch;
      if (nodes.length === 1) return;
      actions.edit({
        nodes: nodes.filter((node) => node.name !== name),
        links: links.filter((link) => !link.includes(name)),
      });
    },
    move(name, spot) {
      actions.edit({ nodes: changed(name, onPicture(spot)) }, { soon: true });
    },
    toggleLink(one, other) {
      const [{ links }, link] = [state.sketch, linkBetween(one, other)];
      actions.edit({ links: links.includes(link) ? links.filter((it) => it !== link) : [...links, link] });
    },
  };

  const value = element("input", { type: "number", step: "any" });
  value.oninput = () => {
    if (value.value === "" || !value.reportValidity()) return;
    state.depth = 0;
    actions.edit({ nodes: changed(state.followed, { value: value.valueAsNumber }) }, { soon: true });
  };
  value.onblur = () => (value.value = nodeNamed(state.followed).value);
  const valueLabel = element("span");
  const toggles = element("span", { className: "toggles", role: "group" });
  const add = button("Add a node", () => edits.add(spotNear(nodeNamed(state.followed)), state.followed));
  const remove = button("", () => edits.remove(state.followed));
  const root = element(
    "div",
    { className: "editor" },
    element("label", {}, valueLabel, value),
    toggles,
    element("span", {}, add, remove),
  );

  function draw() {
    const { data, sketch, followed } = state;
    valueLabel.textContent = `${followed} starts at`;
    Object.assign(value, { min: data.limits.low, max: data.limits.high });
    if (document.activeElement !== value || value.name !== followed) {
      Object.assign(value, { name: followed, value: nodeNamed(followed).value });
    }
    if (!toggles.children.length) {
      const toggle = (name) => button(name, () => edits.toggleLink(state.followed, name), { name });
      toggles.append("Linked to", ...data.limits.names.map(toggle));
    }
    toggles.ariaLabel = `The links of ${followed}`;
    for (const toggle of toggles.children) {
      toggle.hidden = toggle.name === followed || !nodeNamed(toggle.name);
      toggle.ariaLabel = `Link ${followed} to ${toggle.name}`;
      toggle.ariaPressed = sketch.links.includes(linkBetween(followed, toggle.name));
    }
    add.disabled = !freeName();
    add.textContent = add.disabled ? `${sketch.nodes.length} nodes at most` : "Add a node";
    remove.textContent = `Remove ${followed}`;
    remove.disabled = sketch.nodes.length === 1;
  }

  return { root, draw, ...edits };
}
