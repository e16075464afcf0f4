// A recorded run's graph, coloured by prediction, by class, or by the field of a clicked node.

import { element } from "../widgets/js/shared.js";
import { load, sayMissing } from "./parts.js";

const HEIGHT = 330;

// From the compact form of drej_core.publishing.fields.
function fieldPaint({ place, swatches, legend, last, since }, layers) {
  const changes = Array.from({ length: layers }, () => [[], []]);
  since.forEach((frame, node) => {
    changes[frame]?.[0].push(node);
    changes[frame]?.[1].push(last[node]);
  });
  return { swatches, legend, index: last.map(() => 0), changes, marked: [place] };
}

export function createNodes(mount) {
  const modes = ["Prediction", "Class", "Field"].map((name) =>
    element("button", { onclick: () => choose(name) }, name),
  );
  const [view, playing, note] = [element("div"), element("div"), element("p", { role: "status" })];
  const group = element("div", { className: "buttons", role: "group", ariaLabel: "Colour the nodes by" }, ...modes);
  const root = element("div", { className: "nodes" }, group, view, playing, note);
  let shown, clicked, held;
  let mode = "Prediction";

  function choose(name) {
    mode = name;
    draw().catch((error) => sayMissing(note, error));
  }

  function onClick(id) {
    clicked = shown.drawing.ids.indexOf(id);
    choose("Field");
  }

  function paint(data) {
    const description = `The graph, coloured by ${mode.toLowerCase()}.`;
    return mount(view, "graph", { ...shown.drawing, description, clickable: true, height: HEIGHT, ...data }, onClick);
  }

  async function drawField() {
    const { run, files, drawing } = shown;
    if (held?.file !== files.fields) held = { file: files.fields, data: load(files.fields) };
    const { nearest, fields } = await held.data;
    if (shown.run !== run || mode !== "Field") return;
    const field = fields[nearest[clicked] ?? 0];
    const standIn = (clicked ?? field.place) !== field.place;
    const few = `Only ${fields.length} fields are recorded, and this is the nearest to node ${drawing.ids[clicked]}.`;
    note.textContent = [`The field of node ${drawing.ids[field.place]}.`, standIn && few, run.field.caveat].filter(Boolean).join(" ");
    await paint({ ...fieldPaint(field, run.layers), clock: "field" });
    const captions = field.captions.slice(0, run.layers);
    const subject = `${files.run} ${field.place}`;
    await mount(playing, "player", { captions, subject, unit: "layer", perSecond: run.field.perSecond, clock: "field" });
  }

  async function draw() {
    for (const button of modes) button.ariaPressed = button.textContent === mode;
    playing.hidden = mode !== "Field";
    if (mode === "Field") return drawField();
    note.textContent = "Click a node, to see which others reach it.";
    return paint(mode === "Class" ? {} : { ...shown.run.predictions, clock: "epoch" });
  }

  // `fresh` has a run's `files`, and the loaded `run` and `drawing`.
  function show(fresh) {
    if (fresh.drawing.shape !== shown?.drawing.shape) clicked = null;
    shown = fresh;
    return draw();
  }

  return { root, show };
}
