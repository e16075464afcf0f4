// The class beside the presenter's scene: how to join, the count, the tally and the commands.

import { follow } from "./follow.js";
import { element, lifecycle } from "./shared.js";

const CATCH_UP_MS = 2000; // in which a move from this tab redraws the page by itself

function tallyRows({ tally, answer }) {
  const most = Math.max(...tally, 1);
  return tally.map((count, k) => {
    const right = k + 1 === answer;
    const name = element("b", {}, String.fromCharCode(65 + k), right ? " ✓" : "");
    const bar = element("i");
    bar.style.width = `${(100 * count) / most}%`;
    return element("li", { className: right ? "right" : "" }, name, element("span", {}, bar), String(count));
  });
}

function createHall(parent, rerun) {
  let data, state, timer;
  const command = (name) => fetch(`/class/command/${name}`, { method: "POST" });
  const scan = element("img", { alt: "A QR code that joins the class" });
  const [address, code] = [element("p", { className: "address" }), element("b")];
  const count = element("p", { className: "count", role: "status" });
  const tally = element("ol", { ariaLabel: "The tally" });
  const free = element("button", { onclick: () => command(state.free ? "call-back" : "set-free") });
  const again = element("button", { onclick: () => command("ask-again").then(() => rerun(true)) }, "Ask again");
  const download = element("a", { href: "/class/tallies.csv", download: "" }, "Tallies as CSV");
  const joining = [scan, address, element("p", { className: "code" }, "Code ", code)];
  const root = element("aside", { className: "drej-hall", ariaLabel: "The class" });
  root.append(...joining, count, tally, free, again, download);
  parent.append(root);

  function draw() {
    if (!state) return;
    const words = `${state.answers} ${state.answers === 1 ? "answer" : "answers"}`;
    if (count.textContent !== words) count.textContent = words;
    tally.replaceChildren(...(state.tally && state.position.view <= 1 ? tallyRows(state) : []));
    free.textContent = state.free ? "Call back" : "Set free";
    clearTimeout(timer);
    if (String([state.position.scene, state.position.view]) === String(data.step)) return;
    timer = setTimeout(() => rerun(true), CATCH_UP_MS); // another of the presenter's tabs has moved
  }

  function take(fresh) {
    state = fresh;
    draw();
  }

  function update(fresh) {
    data = fresh;
    [scan.src, address.textContent, code.textContent] = [data.scan, data.address, data.code];
  }

  const stop = follow("/class/live?presenter", take, (up) => up || (count.textContent = "No connection"));

  function destroy() {
    stop();
    clearTimeout(timer);
    root.remove();
  }

  return { update, draw, destroy };
}

export const { render, remove } = lifecycle(createHall);
