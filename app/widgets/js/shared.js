// What the chart, the graph view and the player share: libraries, the theme and the clocks.

const libraries = {};

export function library(folder, file) {
  return (libraries[file] ??= new Promise((resolve, reject) => {
    const src = new URL(`../widgets.browser.${folder}/${file}`, import.meta.url);
    document.head.append(element("script", { src, onload: resolve, onerror: reject }));
  }));
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// For a `node` that was reached by Tab. `act(key)` says whether it used the key. After a click the
// keys stay the page's, or a presenter's remote would stop turning the scenes.
export function onKeys(node, act) {
  let byKeyboard = false;
  node.addEventListener("focus", () => (byKeyboard = node.matches(":focus-visible")));
  node.addEventListener("keydown", (event) => {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!byKeyboard || !plain || event.target !== node || !act(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

export function theme(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(name).trim();
  return {
    ink: read("--st-text-color"),
    paper: read("--st-background-color"),
    font: read("--st-font"),
    scale: Number(read("--drej-scale")) || 1,
  };
}

// A clock outlives its page, so a run is where it was left when the visitor comes back.
const clocks = {};

export function clock(name) {
  return (clocks[name] ??= { frame: Infinity, ended: true, followers: new Set() });
}

// Builds the `render` and `remove` that browser.py calls, around one view for each element.
// A view has `update(data)`, `draw(clock)` and `destroy()`.
export function lifecycle(createView, ready = () => null) {
  const mounted = new WeakMap();

  async function render(component, data) {
    const parent = component.parentElement;
    if (!mounted.has(parent)) mounted.set(parent, {});
    const state = mounted.get(parent);
    state.data = data;
    await ready();
    if (state.data !== data || !parent.isConnected) return;

    state.component = component;
    state.view ??= createView(parent, (value) => state.component.setTriggerValue("click", value));
    state.schedule ??= () => {
      state.pending ||= requestAnimationFrame(() => {
        state.pending = 0;
        state.view.draw(state.clock);
      });
    };
    state.clock?.followers.delete(state.schedule);
    state.clock = clock(data.clock);
    state.clock.followers.add(state.schedule);
    state.view.update(data);
    state.schedule();
  }

  function remove({ parentElement }) {
    // Streamlit also cleans up after a render that newer data overtook; that is no unmount.
    if (parentElement.isConnected) return;
    const state = mounted.get(parentElement);
    mounted.delete(parentElement);
    if (!state) return;
    state.data = null;
    cancelAnimationFrame(state.pending);
    state.clock?.followers.delete(state.schedule);
    state.view?.destroy();
  }

  return { render, remove };
}
