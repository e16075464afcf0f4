// One node's way through the layer. Each number knows its sources, and lights them up.

import { indexOf, keyed, lighting, linkBetween, shown, valueKey } from "./by_hand_shared.js";
import { element } from "./shared.js";

const NOTES = {
  Ring: "who is heard",
  Mean: "their message",
  Gate: "own value plus a share of the message, scaled back",
  Hears: "itself too",
  Shares: "less for nodes with many links",
  Sum: "each value times its share",
  W: "what training would set",
  ReLU: "cuts off what is below 0",
};
const joined = (items, sign) => items.flatMap((item, place) => (place ? [sign, item] : [item]));

function explain({ data, followed, depth }, actions) {
  const node = indexOf(data, followed);
  const nameOf = (index) => data.nodes[index].name;

  // A quantity has a key, under which all its occurrences light up, and the keys of its sources.
  function quantity(key, value, meaning, sources = []) {
    const keys = [key, ...sources.flatMap((source) => source.keys ?? source)];
    return { key, value, meaning, keys };
  }

  function number({ key, value, meaning, keys, decimals }, { label, operand = true } = {}) {
    const digits = shown(value, decimals);
    const text = operand && digits.startsWith("−") ? `(${digits})` : digits;
    const made = element("span", { className: "number", tabIndex: 0, title: meaning }, text);
    if (label) made.prepend(element("small", {}, label));
    return keyed(lighting(made, actions, keys), key);
  }

  const result = (it) => element("strong", {}, " = ", number(it, { operand: false }));
  const step = (name, ...parts) => [
    element("dt", {}, name),
    element("dd", {}, ...parts),
    element("dd", { className: "note hint" }, NOTES[name]),
  ];
  const unbroken = (...parts) => element("span", { className: "unbroken" }, ...parts);

  function route(from) {
    if (from === node) return [];
    const next = data.towards[node][from];
    return [linkBetween(nameOf(from), nameOf(next)), ...route(next)];
  }

  function stateOf(index) {
    const [name, value] = [nameOf(index), data.states[depth][index]];
    return { ...quantity(valueKey(name), value, `The value of ${name}`, [name, ...route(index)]), name };
  }

  const named = (it) => number(it, { label: it.name, operand: false });
  const own = stateOf(node);
  const gate = { ...quantity("gate", data.gate, "The gate"), name: "gate" };
  const weight = { ...quantity("weight", data.weight, "The weight"), name: "W" };

  function ringSteps(kernel, members, computed) {
    const empty = members[0] === node;
    const values = members.map(stateOf);
    const size = quantity(`size ${kernel.rate}`, values.length, "The size of the ring", members.map(nameOf));
    const mean = computed("message", "The ring's mean", values);
    const blended = computed("blended", "The node's own value, blended with the mean", [own, gate, mean]);
    const sum = ["(", ...joined(values.map((it) => number(it)), " + "), ") ÷ ", number(size)];
    const blend = unbroken("(", number(own), " + ", number(gate), " × ", number(mean), ")");
    const rows = [
      step("Ring", ...(empty ? [`Empty, so ${followed} stands in`] : joined(values.map(named), " "))),
      step("Mean", ...sum, result(mean)),
      step("Gate", blend, " ", unbroken("÷ (1 + ", number(gate), ")"), result(blended)),
    ];
    return [rows, blended];
  }

  function convolutionSteps(kernel, members, computed) {
    function size(index) {
      const links = data.links.filter((link) => link.includes(nameOf(index)));
      const meaning = `${nameOf(index)}'s links, and one for itself`;
      return quantity(`size ${nameOf(index)}`, data.degrees[index] + 1, meaning, [nameOf(index), ...links]);
    }
    const terms = members.map((index) => {
      const sizes = [size(node), size(index)];
      const meaning = `The share of ${nameOf(index)}`;
      const share = quantity(`share ${nameOf(index)}`, kernel.shares[node][index], meaning, sizes);
      share.decimals = 3; // so that the sum can be checked by hand
      const root = ["1 ÷ √(", ...joined(sizes.map((it) => number(it)), " × "), ")"];
      const working = unbroken(element("small", {}, nameOf(index)), ...root, result(share));
      return { share, value: stateOf(index), working };
    });
    const sources = terms.flatMap(({ share, value }) => [share.key, value]);
    const sum = computed("blended", "The weighted sum", sources);
    const products = terms.map(({ share, value }) => unbroken(number(share), " × ", number(value)));
    const rows = [
      step("Hears", ...joined(terms.map(({ value }) => named(value)), " ")),
      step("Shares", element("div", { className: "shares" }, ...terms.map(({ working }) => working))),
      step("Sum", ...joined(products, " + "), result(sum)),
    ];
    return [rows, sum];
  }

  function card(kernel) {
    const computed = (name, meaning, sources) =>
      quantity(`${name} ${kernel.rate}`, kernel[name][depth][node], meaning, sources);
    const members = kernel.shares[node].flatMap((share, index) => (share ? [index] : []));
    const [rows, blended] = (kernel.rate ? ringSteps : convolutionSteps)(kernel, members, computed);
    const weighted = computed("weighted", "After the weight", [weight, blended]);
    const activated = computed("activated", "After ReLU", [weighted]);
    rows.push(step("W", number(weight), " × ", number(blended), result(weighted)));
    rows.push(step("ReLU", "max(0, ", number(weighted, { operand: false }), ")", result(activated)));
    const title = kernel.rate
      ? `γ = ${kernel.rate}: the nodes ${kernel.rate} ${kernel.rate > 1 ? "links" : "link"} away`
      : `${followed} and its neighbours, weighted by 1 ÷ √(degree + 1) at both ends`;
    const made = element("div", { className: "card" }, element("p", {}, title), element("dl", {}, ...rows.flat()));
    made.style.setProperty("--ring", kernel.colour);
    return { made, activated };
  }

  const cards = data.kernels.map(card);
  const results = cards.map(({ activated }) => activated);
  const next = quantity("next", data.states[depth + 1][node], `The next value of ${followed}`, results);
  const pooled = ["the mean over γ, (", ...joined(results.map((it) => number(it)), " + "), `) ÷ ${results.length}`];
  const given = data.gate === null ? [own, weight] : [own, gate, weight];
  return [
    element(
      "p",
      { className: "given" },
      element("b", {}, `Node ${followed} in layer ${depth + 1} of ${data.model}`),
      ...given.map(named),
    ),
    element("div", { className: "cards" }, ...cards.map(({ made }) => made)),
    element(
      "p",
      { className: "next" },
      ...(results.length > 1
        ? [`${followed} becomes `, ...pooled, result(next)]
        : [`${followed} becomes `, element("strong", {}, number(next, { operand: false }))]),
    ),
    element("p", { className: "hint" }, "Point at a number to see where it came from. Numbers are shown rounded."),
  ];
}

export function createSteps(state, actions) {
  const root = element("div", { className: "steps", role: "group", ariaLabel: "The steps" });
  let drawn = null;

  // Only when the numbers change, so that the one in focus stays there.
  function draw() {
    const { data, followed, depth } = state;
    const subject = JSON.stringify([followed, depth, data.links, data.gate, data.weight, data.states, data.kernels]);
    if (subject === drawn || indexOf(data, followed) < 0) return;
    drawn = subject;
    root.replaceChildren(...explain(state, actions));
    actions.light();
  }

  return { root, draw };
}
