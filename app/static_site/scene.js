// The lesson: a scene's question and, once it is revealed, its pictures.

import { element } from "../widgets/js/shared.js";
import { link, scenePicture, words } from "./parts.js";
import { sharing } from "./sharing.js";

const guesses = new Map(); // by scene, counted from 1

function question(scene, reveal) {
  const options = scene.options.map((option, k) => {
    const checked = guesses.get(scene) === k + 1;
    const radio = element("input", { type: "radio", name: "guess", checked });
    radio.onchange = () => guesses.set(scene, k + 1);
    return element("label", {}, radio, words("span", option));
  });
  const fields = element("fieldset", {}, words("legend", scene.question), ...options);
  const button = element("button", { className: "primary" }, "Reveal");
  // Not the form's submit event, which a slide's sandbox may forbid. Enter clicks the button too.
  button.onclick = (event) => {
    event.preventDefault();
    location.hash = reveal;
  };
  return element("form", {}, fields, button);
}

function verdict(scene) {
  const [guess, answer] = [guesses.get(scene), `<b>${scene.options[scene.answer - 1]}.</b>`];
  const said = (html, kind) => words("p", html, { className: `verdict ${kind}`, tabIndex: -1 });
  if (!guess) return said(`${scene.question} ${answer}`, "");
  if (guess === scene.answer) return said(`Right: ${answer}`, "right");
  return said(`Not “${scene.options[guess - 1]}”. The answer is: ${answer}`, "wrong");
}

function viewLinks(scene, shown, at) {
  const links = ["Question", ...scene.views.map((it) => it.label)].map((label, view) =>
    words("a", view && scene.views.length === 1 ? "Answer" : label, {
      id: `view-${view}`,
      href: at(view),
      ariaCurrent: view === shown ? "true" : null,
    }),
  );
  return element("nav", { className: "buttons", ariaLabel: "Pictures" }, ...links);
}

function reading({ reading: sources }) {
  const list = element("ul", {}, ...sources.map((it) => words("li", it)));
  return sources.length ? element("details", {}, element("summary", {}, "Reading"), list) : "";
}

export function createLesson(main, { scenes }) {
  const titles = scenes.map((it) => words("span", it.title).textContent);
  const [back, next] = ["Back", "Next"].map((text) => element("a", {}, text));
  const list = element("select", { ariaLabel: "Scene" }, ...titles.map((it, k) => new Option(`${k + 1}. ${it}`)));
  list.onchange = () => (location.hash = link({ scene: scenes[list.selectedIndex].name }));
  const heading = element("h1", { ariaLive: "polite" });
  const moving = element("nav", { className: "buttons moving", ariaLabel: "Scenes" }, back, next, list);
  const [body, extras] = [element("div", { className: "scene" }), element("div", { className: "extras" })];
  main.append(element("div", { className: "top" }, heading, moving), body, extras);
  let picture;

  function show(params) {
    const found = scenes.findIndex((it) => it.name === (params.get("scene") ?? it.name));
    const number = Math.max(found, 0);
    const scene = scenes[number];
    const asked = Number(params.get("answer"));
    const view = params.has("answer") ? (scene.views[asked - 1] ? asked : 1) : 0;
    const at = (it) => link({ scene: scene.name, answer: it || null, embed: params.get("embed") });
    const focused = body.contains(document.activeElement) && document.activeElement;

    if (list.selectedIndex !== number) scrollTo(0, 0);
    list.selectedIndex = number;
    heading.innerHTML = scene.title;
    for (const [arrow, other] of [[back, scenes[number - 1]], [next, scenes[number + 1]]]) {
      if (other) arrow.href = link({ scene: other.name });
      else arrow.removeAttribute("href");
    }
    picture?.remove();
    const height = Math.max(260, Math.min(innerHeight - 390, 440, innerWidth));
    picture = scenePicture(view ? scene.views[view - 1].picture : scene.before, { height: height + (view ? 0 : 70) });
    body.classList.toggle("asking", !view);
    if (view) {
      // The later views go on to other cases, for which the answer may not hold.
      const said = words("div", scene.views[view - 1].words);
      body.replaceChildren(view === 1 ? verdict(scene) : "", said, viewLinks(scene, view, at), picture.root);
    } else {
      body.replaceChildren(element("div", {}, words("div", scene.introduction), question(scene, at(1))), picture.root);
    }
    if (found < 0) body.prepend(element("p", { role: "alert" }, "The link names no scene of this lesson, so this is the first."));
    extras.replaceChildren(reading(scene), sharing({ scene: scene.name, answer: view || null }, titles[number]));
    if (focused) (document.getElementById(focused.id) ?? body.querySelector(".verdict, input"))?.focus();
  }

  return { show, remove: () => picture?.remove() };
}
