// One layer by hand. Every number comes from `drej_core.figures.by_hand`; none is computed here.

import { createEditor } from "./by_hand_editor.js";
import { createGraph } from "./by_hand_graph.js";
import { createRepeats } from "./by_hand_repeats.js";
import { createSteps } from "./by_hand_steps.js";
import { element, lifecycle } from "./shared.js";

const QUIET_MS = 300; // a held key makes one edit, and one entry in the browser's history

function createByHand(parent, send) {
  // `sketch` is what is drawn. It runs ahead of `data` until the engine has answered `unanswered`.
  const state = { data: null, sketch: null, followed: null, depth: 0 };
  let unanswered = null;
  let timer = null;

  function report() {
    const { nodes, links } = state.sketch;
    const listed = nodes.map(({ name, value, x, y }) => [name, value, x, y].join("_"));
    timer = null;
    send({ nodes: listed.join(" "), links: links.join(" "), stamp: unanswered });
  }

  const actions = {
    show(changes) {
      Object.assign(state, changes);
      draw();
    },
    edit(changes, { soon = false } = {}) {
      state.sketch = { ...state.sketch, ...changes };
      unanswered = String(Math.random());
      clearTimeout(timer);
      if (soon) timer = setTimeout(report, QUIET_MS);
      else report();
      draw();
    },
    // Marks everything that answers to one of these keys.
    light(keys = []) {
      for (const part of root.querySelectorAll("[data-key]")) {
        part.classList.toggle("lit", keys.includes(part.dataset.key));
      }
    },
  };

  const editor = createEditor(state, actions);
  const graph = createGraph(state, actions, editor);
  const [steps, repeats] = [createSteps(state, actions), createRepeats(state, actions)];
  const working = element("div", { className: "working" }, graph.root, editor.root, steps.root);
  const root = element("div", { className: "drej-hand" }, working, repeats.root);
  parent.append(root);

  function draw() {
    const { nodes } = state.sketch;
    const has = (name) => nodes.some((node) => node.name === name);
    state.followed = [state.followed, state.data.followed, nodes[0].name].find(has);
    root.ariaBusy = unanswered !== null;
    for (const part of [graph, editor, steps, repeats]) part.draw();
  }

  function update(data) {
    state.data = data;
    root.dataset.show = data.show ?? "all";
    root.style.setProperty("--highlighter", data.colours.lit);
    root.classList.toggle("editable", Boolean(data.editable));
    if (unanswered === null || data.stamp === unanswered) {
      clearTimeout(timer);
      unanswered = timer = null;
      state.sketch = { nodes: data.nodes, links: data.links };
    } else if (timer === null) {
      timer = setTimeout(report, QUIET_MS); // another request may have cut the edit's short
    }
  }

  function destroy() {
    clearTimeout(timer);
    repeats.destroy();
    root.remove();
  }

  return { update, draw, destroy };
}

export const { render, remove } = lifecycle(createByHand);
