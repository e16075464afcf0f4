// Draws nothing. It gives presenter mode a clicker's keys, and the picture the height that is left.

import { lifecycle } from "./shared.js";

const FORWARD = [" ", "PageDown", "ArrowRight", "ArrowDown"];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const AGAIN_MS = 1500; // a report that meets a rerun can be lost
const LEAST_HEIGHT = 180;

// A step is [scene, view], with a view of null for the question. `wanted` runs ahead of the server.
function listenForKeys(report) {
  let data, wanted, timer, tabbing;

  function go(step) {
    clearTimeout(timer);
    wanted = step;
    if (!step) return;
    report(step);
    timer = setTimeout(() => go(step), AGAIN_MS);
  }

  function onKey(event) {
    const { key, target } = event;
    if (key === "Tab") tabbing = true;
    if (event.ctrlKey || event.metaKey || event.altKey || ![...FORWARD, ...BACK].includes(key)) return;
    // A control that was reached by Tab keeps its keys. One that was clicked does not.
    const itsOwn = !key.startsWith("Page") || target.role === "application";
    if (tabbing && target !== document.body && itsOwn) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type !== "keydown" || event.repeat) return;
    const at = data.steps.findIndex((step) => String(step) === String(wanted ?? data.step));
    // Back from a question leads to the one before, so that it reveals nothing that was skipped.
    const earlier = data.steps.slice(0, at).filter(([, view]) => data.steps[at][1] || !view);
    const step = FORWARD.includes(key) ? data.steps[at + 1] : earlier.at(-1);
    if (step) go(step);
  }

  function onPointer() {
    tabbing = false;
    go(null);
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const name of ["keydown", "keyup"]) addEventListener(name, onKey, options);
  addEventListener("pointerdown", onPointer, options);

  function update(fresh) {
    data = fresh;
    const known = data.steps.some((step) => String(step) === String(wanted));
    if (!known || String(wanted) === String(data.step)) go(null);
  }

  function stop() {
    listening.abort();
    go(null);
  }

  return { update, stop };
}

// presenter.css sizes every kind of picture by --picture-height.
function keepPictureFitted() {
  const { style } = document.documentElement;
  let [height, tries] = [380, 0];
  let frame = requestAnimationFrame(fit);

  function fit() {
    frame = requestAnimationFrame(fit);
    const stage = document.querySelector(".st-key-stage");
    if (!stage?.querySelector(".drej-chart, .drej-graph, .drej-network, .drej-hand")) return;
    const bottom = stage.getBoundingClientRect().bottom + stage.closest("[data-testid=stMain]").scrollTop;
    const spare = Math.floor(innerHeight - 12 - bottom);
    tries += 1; // ever smaller steps, as several rows of pictures overshoot
    const fitted = Math.max(LEAST_HEIGHT, Math.min(height + spare / tries, 0.8 * innerHeight));
    if (Math.abs(fitted - height) <= 3) tries = 0;
    else style.setProperty("--picture-height", `${(height = fitted)}px`);
  }

  style.setProperty("--picture-height", `${height}px`);
  return () => cancelAnimationFrame(frame);
}

function createPresenter(parent, report) {
  const [keys, stopFitting] = [listenForKeys(report), keepPictureFitted()];

  function update(data) {
    keys.update(data);
    parent.dataset.step = data.step;
  }

  function destroy() {
    keys.stop();
    stopFitting();
  }

  return { update, draw() {}, destroy };
}

export const { render, remove } = lifecycle(createPresenter);
