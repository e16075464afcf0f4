// Draws nothing. It pauses a clock, and tells the server its frame until the server has it.

import { lifecycle } from "./shared.js";

const AGAIN = 1000; // milliseconds; a report that meets a rerun can be lost

function createReporter(_, report) {
  let data, timer;

  function draw(clock) {
    clearTimeout(timer);
    clock.pause?.();
    if (clock.frame === data.known) return;
    if (Number.isFinite(clock.frame)) report(clock.frame);
    timer = setTimeout(() => draw(clock), AGAIN);
  }

  return { update: (fresh) => (data = fresh), draw, destroy: () => clearTimeout(timer) };
}

export const { render, remove } = lifecycle(createReporter);
