// The Playground of recorded runs. Its data is from drej_core.publishing.playground.

import { mounter } from "../widgets/js/picture.js";
import { element } from "../widgets/js/shared.js";
import { createNodes } from "./nodes.js";
import { link, load, sayMissing } from "./parts.js";

const PURPOSE = "Replay a network's training, and see what each layer does to the nodes.";
// A link's parameter, its label, and how an option reads.
const AXES = [
  ["dataset", "Graph", (_, run) => run.graph.name],
  ["model", "Model", (_, run) => run.model],
  ["layers", "Layers", (value) => value],
  ["dilations", "γ set", (value) => `{${value}}`],
  ["rejection", "Rejection (RM)", (value) => (value === "true" ? "on" : "off")],
];
const linkTo = (choice) => link({ playground: "", ...choice });

// As many of the wishes as a run meets, the earlier ones first.
function closest(runs, wished) {
  for (const [name] of AXES) {
    const meeting = runs.filter(({ choice }) => choice[name] === wished[name]);
    if (meeting.length) runs = meeting;
  }
  return runs[0];
}

export function createPlayground(main, site) {
  const runs = site.graphs.flatMap((graph) => graph.runs.map((run) => ({ ...run, graph })));
  const examples = site.examples.flatMap((name) => runs.filter((run) => run.example === name));
  const { mount, unmountAll } = mounter(site.ink);
  const nodes = createNodes(mount);
  let wished, current;

  const exampleLinks = examples.map((run) => element("a", { href: linkTo(run.choice) }, run.example));
  const selects = AXES.map(([name, , text]) => {
    const having = runs.filter(({ choice }) => choice[name] !== null);
    const texts = new Map(having.map((run) => [run.choice[name], text(run.choice[name], run)]));
    const select = element("select", { name }, ...[...texts].map(([value, it]) => new Option(it, value)));
    select.onchange = () => (location.hash = linkTo({ ...wished, [name]: select.value }));
    return select;
  });
  const [about, playing, result, network, formula] = ["about", "playing", "result", "network", "formula"].map(
    (className) => element("div", { className }),
  );
  const charts = Object.fromEntries(["score", "gates", "loss"].map((name) => [name, element("div")]));
  const notice = element("p", { className: "notice" });
  const stage = element(
    "div",
    { className: "run" },
    playing,
    Object.assign(result, { role: "status" }),
    element("div", {}, network, notice, element("div", { className: "charts" }, ...Object.values(charts))),
    element("div", {}, nodes.root, formula),
  );
  main.append(
    element(
      "div",
      { className: "top" },
      element("h1", {}, "Playground ", element("small", {}, "recorded runs")),
      element("span", { className: "purpose" }, PURPOSE),
      element("nav", { className: "buttons", ariaLabel: "Starting points" }, ...exampleLinks),
    ),
    element("div", { className: "settings" }, ...AXES.map(([, label], k) => element("label", {}, label, selects[k])), about),
    stage,
  );

  async function draw(files) {
    const [run, drawing] = await Promise.all([load(files.run), load(files.graph.drawing)]);
    if (current !== files) return;
    result.replaceChildren("Recorded: ", element("b", {}, run.result), element("small", {}, run.method));
    notice.textContent = run.warning;
    formula.innerHTML = run.formula;
    for (const [name, parent] of Object.entries(charts)) parent.hidden = !run.charts.some((it) => it.name === name);
    const clock = "epoch";
    await Promise.all([
      mount(network, "network", { ...run.network, name: "layers", clock }),
      mount(playing, "player", { ...run.player, subject: files.run, unit: "epoch", perSecond: 15, paces: true, clock }),
      nodes.show({ files, run, drawing }),
    ]);
    if (current !== files) return;
    // Last, as Plotly takes the longest to load.
    await Promise.all(run.charts.map((it) => mount(charts[it.name], "chart", { ...it, clock })));
  }

  function show(params) {
    const usual = (examples[0] ?? runs[0]).choice;
    wished = Object.fromEntries(AXES.map(([name]) => [name, params.get(name) ?? usual[name]]));
    const files = (current = closest(runs, wished));
    for (const select of selects) {
      select.value = files.choice[select.name];
      select.disabled = files.choice[select.name] === null;
    }
    exampleLinks.forEach((it, k) => (it.ariaCurrent = examples[k] === files ? "true" : null));
    const unmet = AXES.some(([name]) => files.choice[name] && params.has(name) && params.get(name) !== files.choice[name]);
    about.textContent = unmet ? "The link's run is not recorded, so this is another." : files.graph.about;
    stage.ariaBusy = true;
    draw(files)
      .catch((error) => sayMissing(about, error))
      .then(() => current === files && (stage.ariaBusy = false));
  }

  function remove() {
    current = null;
    unmountAll();
  }

  return { show, remove };
}
