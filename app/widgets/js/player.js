// Play, pause, step and a slider, which drive a clock that charts and graph views follow.

import { clock, element, lifecycle } from "./shared.js";

const PACES = { Slow: 0.2, Normal: 1, Full: Infinity };
// Milliseconds between redraws. On two cores, each one takes time from a run that is still training.
const [TICK, TICK_WHILE_TRAINING] = [125, 500];
const ICONS = {
  play: "M3 1l11 7-11 7z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  back: "M2 2h2v12H2zM14 2v12L5 8z",
  step: "M12 2h2v12h-2zM2 2v12l9-6z",
};

function label(button, icon, text) {
  if (button.title === text) return;
  button.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[icon]}"/></svg>`;
  button.title = button.ariaLabel = text;
}

function createPlayer(parent) {
  let data, state, timer;
  const last = () => data.captions.length - 1;

  // Played to its end, it rests on the frame that `data.rest` names, if there is one.
  function moveTo(position, playing) {
    state.position = Math.max(0, Math.min(position, last()));
    const ended = data.complete && Math.floor(state.position) >= last();
    state.resting = ended && playing;
    const frame = state.resting ? (data.rest ?? last()) : Math.floor(state.position);
    const moved = frame !== state.frame || ended !== state.ended;
    Object.assign(state, { frame, ended, playing: playing && !ended });
    if (moved) state.followers.forEach((follow) => follow());
    draw();

    clearTimeout(timer);
    const before = performance.now();
    if (!state.playing) return;
    timer = setTimeout(() => {
      const seconds = Math.max(performance.now() - before, 1) / 1000;
      moveTo(state.position + seconds * data.perSecond * PACES[state.pace], true);
    }, state.pace === "Full" && state.frame < last() ? 0 : data.complete ? TICK : TICK_WHILE_TRAINING);
  }

  const play = element("button", { className: "play" });
  const [back, step] = [element("button"), element("button")];
  const slider = element("input", { type: "range", min: 0 });
  const caption = element("output", { ariaLive: "off" }); // the slider speaks it, when in focus
  const pace = element("select", { ariaLabel: "Pace", title: "Pace" });
  pace.append(...Object.keys(PACES).map((name) => new Option(`${name} pace`, name)));
  play.onclick = () => moveTo(state.ended ? 0 : state.position, !state.playing);
  back.onclick = () => moveTo(state.frame - 1, false);
  step.onclick = () => moveTo(state.frame + 1, false);
  slider.oninput = () => moveTo(Number(slider.value), false);
  pace.onchange = () => (state.pace = pace.value);
  const root = element("div", { className: "drej-player" }, play, back, step, slider, caption, pace);
  parent.append(root);

  function draw() {
    if (state.playing) label(play, "pause", "Pause");
    else label(play, "play", state.ended ? "Replay" : "Play");
    slider.max = Math.max(last(), 0);
    slider.value = state.frame;
    const text = data.captions[state.frame] ?? data.waiting;
    if (caption.textContent !== text) caption.textContent = slider.ariaValueText = text;
    Object.assign(root.dataset, { frame: state.frame, frames: last() + 1, ended: state.ended });
  }

  function update(fresh) {
    data = fresh;
    state = clock(data.clock);
    pace.value = state.pace ??= "Normal";
    pace.hidden = !data.paces;
    slider.ariaLabel = data.unit;
    Object.assign(root.dataset, { clock: data.clock, subject: data.subject });
    label(back, "back", `Previous ${data.unit}`);
    label(step, "step", `Next ${data.unit}`);
    const same = state.subject === data.subject;
    state.subject = data.subject;
    state.pause = () => state.playing && moveTo(state.position, false);
    moveTo(same ? state.position : data.start, same ? state.playing || state.resting : data.autoplay);
  }

  function destroy() {
    clearTimeout(timer);
    root.remove();
  }

  return { update, draw, destroy };
}

export const { render, remove } = lifecycle(createPlayer);
