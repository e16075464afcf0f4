// The lesson for paper: a scene to a page, with or without its answer.

import { element } from "../widgets/js/shared.js";
import { link, scenePicture, words } from "./parts.js";

const pause = () => new Promise((go) => setTimeout(go));

// Too long a scene shrinks to its page.
function fit(page) {
  const content = page.firstChild;
  content.style.scale = Math.min(page.clientWidth / content.offsetWidth, page.clientHeight / content.offsetHeight);
}

function sheet(scene, number, withAnswer) {
  const options = scene.options.map((option, k) => {
    const right = withAnswer && k + 1 === scene.answer;
    return words("li", right ? `<b>${option} ✓ (the answer)</b>` : option);
  });
  const content = element(
    "div",
    {},
    words("h2", `${number}. ${scene.title}`),
    words("div", scene.introduction),
    words("p", `<b>${scene.question}</b>`),
    element("ol", { type: "A" }, ...options),
  );
  const views = withAnswer ? scene.views : [{ words: "", picture: scene.before }];
  const pictures = views.map((view, k) => {
    const picture = scenePicture(view.picture, { height: views.length > 2 ? 200 : 300, still: true });
    const said = view.words === views[k - 1]?.words ? "" : words("div", view.words);
    content.append(views.length > 1 ? words("h3", view.label) : "", said, picture.root);
    return picture;
  });
  content.append(...scene.reading.map((it) => words("p", it, { className: "source" })));
  content.style.width = `${100 + 15 * Math.min(views.length - 1, 3)}%`; // as it will shrink
  const page = element("section", { className: "sheet" }, content);
  const resizer = new ResizeObserver(() => fit(page));
  resizer.observe(content);

  function remove() {
    resizer.disconnect();
    page.remove();
    for (const picture of pictures) picture.remove();
  }

  return { page, drawn: Promise.all(pictures.map((it) => it.drawn)), remove };
}

export function createHandout(main, { scenes }) {
  const answers = element("input", { type: "checkbox" });
  answers.onchange = () => (location.hash = link({ handout: "", answers: answers.checked ? "" : null }));
  const button = element("button", { className: "primary", onclick: () => print() }, "Print");
  const status = element("span", { role: "status" });
  const choices = [element("label", {}, answers, " With the answers"), button, status];
  const pages = element("div", { className: "sheets" });
  main.append(element("div", { className: "top choices" }, element("h1", {}, "Handout"), ...choices), pages);
  let sheets = [];

  function remove() {
    for (const it of sheets) it.remove();
    sheets = [];
  }

  // One by one, so that the page stays awake.
  async function show(params) {
    remove();
    const mine = sheets;
    answers.checked = params.has("answers");
    button.disabled = true;
    status.textContent = "Drawing the pages…";
    for (const [k, scene] of scenes.entries()) {
      mine.push(sheet(scene, k + 1, answers.checked));
      pages.append(mine[k].page);
      await mine[k].drawn.then(pause);
      if (sheets !== mine) return;
    }
    await new Promise(requestAnimationFrame).then(pause); // the last picture is drawn in that frame
    if (sheets !== mine) return;
    button.disabled = false;
    status.textContent = `${scenes.length} ${scenes.length === 1 ? "page" : "pages"}`;
  }

  return { show, remove };
}
