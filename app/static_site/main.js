// The site of `drej publish`. What follows the address's # says which page it shows.

import { createHandout } from "./handout.js";
import { createPlayground } from "./playground.js";
import { createLesson } from "./scene.js";

// Each gives `show(params)` and `remove()`.
const PAGES = { playground: createPlayground, handout: createHandout, scene: createLesson };
const site = JSON.parse(document.getElementById("site").textContent);
const main = document.querySelector("main");
let open = {};

function route() {
  const params = new URLSearchParams(location.hash.slice(1));
  const name = Object.keys(PAGES).find((it) => params.has(it)) ?? "scene";
  document.documentElement.classList.toggle("embedded", params.has("embed"));
  document.documentElement.classList.toggle("paper", name === "handout");
  for (const link of document.querySelectorAll("[data-page]")) {
    link.ariaCurrent = link.dataset.page === name ? "page" : null;
  }
  if (name !== open.name) {
    main.replaceChildren();
    open.page?.remove();
    open = { name, page: PAGES[name](main, site) };
  }
  open.page.show(params);
  document.title = `${main.querySelector("h1").textContent} · GraphDRej Explorer`;
  if (name === "scene") document.querySelector("[data-page=scene]").hash = location.hash;
}

document.getElementById("own").hidden = !site.own;
document.querySelector("#own b").textContent = site.own;
document.querySelector("[data-page=playground]").hidden = !site.graphs.length;
if (!site.graphs.length) delete PAGES.playground;
addEventListener("hashchange", route);
matchMedia("(prefers-color-scheme: dark)").onchange = route; // a canvas keeps its colours
route();
