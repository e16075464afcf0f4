// What the site's pages share: data files, links, and a scene's picture.

import { showPicture } from "../widgets/js/picture.js";
import { element } from "../widgets/js/shared.js";

const MISSING = "This picture did not load. It needs the folders beside index.html, unpacked.";

// A file from `Files.add_data` of drej_core.publishing.
export async function load(src) {
  const script = element("script", { src });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  script.remove();
  const packed = new Blob([Uint8Array.from(atob(script.packed), (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export function sayMissing(parent, error) {
  parent.prepend(element("p", { role: "alert" }, MISSING));
  console.error(error);
}

// For the lesson's words, which drej_core.lesson.markup has made safe.
export const words = (tag, innerHTML, properties = {}) => element(tag, { innerHTML, ...properties });

// A value of "" gives the name alone, and null leaves it out.
export function link(params) {
  const given = Object.entries(params).filter(([, value]) => value !== null);
  return `#${given.map(([name, value]) => (value === "" ? name : `${name}=${encodeURIComponent(value)}`)).join("&")}`;
}

// Returns its `root`, a promise that it is `drawn`, and `remove`. A `still` has no controls.
export function scenePicture(file, { height, still = false }) {
  const root = element("div", { className: "picture", ariaBusy: true });
  let shown;

  function draw({ picture, gate, stops, trained }) {
    if (!root.isConnected) return null;
    const atGate = (stop) => stops[picture.gates.indexOf(stop)];
    const notes = [trained && "Recorded results.", picture.footnote];
    // Without a player, layers show the last one, and a run names its own chosen epoch.
    const frame = picture.player?.unit === "layer" && `${picture.player.captions.at(-1)}.`;
    if (still) notes.push(frame, gate !== null && `The gate is ${gate}.`);
    const footnote = notes.filter(Boolean).join(" ");
    const held = still ? { player: null, gates: [] } : {};
    shown = showPicture(root, { ...picture, ...held, footnote }, { gate, atGate, height });
    return shown.drawn;
  }

  const drawn = load(file)
    .then(draw)
    .catch((error) => sayMissing(root, error))
    .then(() => (root.ariaBusy = false));
  return { root, drawn, remove: () => shown?.remove() };
}
