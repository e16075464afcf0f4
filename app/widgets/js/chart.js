// A Plotly chart that is redrawn in place, and can follow a clock.

import { element, library, lifecycle, onKeys, theme } from "./shared.js";
import { asCsv, asPlainText, tick } from "./table.js";

const TEXT_SIZE = 13;

function atFrame(trace, { frame, ended }) {
  const { reveal, frames, at_end: atEnd } = trace.meta ?? {};
  const shown = { ...trace };
  if (atEnd && !ended) shown.visible = false;
  if (reveal && !ended) {
    for (const axis of ["x", "y"]) shown[axis] = trace[axis].slice(0, frame + 1);
    if (shown.x.length === 1) shown.mode = "markers+lines";
  }
  if (frames && frame !== Infinity) {
    for (const [name, rows] of Object.entries(frames)) {
      shown[name] = rows[Math.min(frame, rows.length - 1)];
    }
  }
  return shown;
}

// In a hall, small print would be no print.
const enlarged = (size, { scale }) => (scale > 1 ? Math.max(size, TEXT_SIZE) * scale : size);

function themedLayout({ layout }, { ink, paper, font, scale }) {
  return {
    ...layout,
    font: { color: ink, family: font, size: TEXT_SIZE * scale },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    dragmode: matchMedia("(pointer: coarse)").matches ? false : layout.dragmode, // a swipe scrolls
    margin: { l: 10, t: 10, b: 10, ...layout.margin, r: (layout.margin?.r ?? 10) * scale },
  };
}

// What a click could choose: the points and tiles that have customdata.
function choices(traces, { xaxis, yaxis }) {
  return traces.flatMap(({ type, customdata = [], x, y, text, name, visible }, curveNumber) => {
    if (visible === false) return [];
    const place = (pointNumber) => [{ curveNumber, pointNumber }];
    const along = (values, k) => (typeof values[k] === "number" ? values[k] : k);
    if (type !== "heatmap") {
      return customdata.flatMap((value, k) =>
        x[k] === null ? [] : [{ value, place: place(k), words: [name, Array.isArray(text) && text[k]] }],
      );
    }
    return customdata.flatMap((row, i) =>
      row.map((value, j) => {
        const words = [tick(yaxis, y[i]), tick(xaxis, x[j]), text?.[i][j]];
        return { value, place: { xval: along(x, j), yval: along(y, i) }, words, across: row.length };
      }),
    );
  });
}

function createChart(parent, click) {
  const root = element("div", { className: "drej-chart", role: "figure" });
  const spoken = element("div", { className: "drej-spoken", role: "status" });
  parent.append(root, spoken);
  let data, onScreen, layout, config, listening, size;
  let cursor = -1; // among the choices
  let swiped = false; // Plotly takes the end of a swipe for a click
  root.addEventListener("pointerdown", () => (swiped = false));
  root.addEventListener("pointercancel", () => (swiped = true));

  onKeys(root, (key) => {
    const all = choices(onScreen, layout);
    const down = all[cursor]?.across ?? 1;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -down, ArrowDown: down }[key];
    if (step && all.length) {
      cursor = Math.max(0, Math.min(cursor + step, all.length - 1));
      Plotly.Fx.hover(root, all[cursor].place);
      spoken.textContent = all[cursor].words.filter(Boolean).map(asPlainText).join(", ");
    } else if (all[cursor] && (key === "Enter" || key === " ")) click(all[cursor].value);
    else return false;
    return true;
  });
  root.onblur = () => listening && Plotly.Fx.unhover(root);

  const download = (format, icon) => ({
    name: `Download as ${format.toUpperCase()}`,
    icon,
    click: () => Plotly.downloadImage(root, { format, filename: data.name, scale: 2 }),
  });

  const downloadData = {
    name: "Download as CSV",
    icon: { width: 10, height: 10, path: "M0 1H10V9H0ZM1 3V5H4V3ZM5 3V5H9V3ZM1 6V8H4V6ZM5 6V8H9V6Z" },
    click() {
      const href = URL.createObjectURL(new Blob([asCsv(onScreen, layout)], { type: "text/csv" }));
      element("a", { href, download: `${data.name}.csv` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  };

  function update(fresh) {
    const look = theme(root);
    const inked = (name, value) => (value === fresh.ink && /color$/.test(name) ? look.ink : value);
    data = JSON.parse(JSON.stringify(fresh), inked);
    for (const { line, marker } of data.traces) {
      if (line?.width) line.width *= look.scale ** 2;
      if (typeof marker?.size === "number") marker.size *= look.scale;
    }
    for (const note of data.layout.annotations ?? []) {
      if (note.font?.size) note.font.size = enlarged(note.font.size, look);
      if (note.yshift) note.yshift *= look.scale;
    }
    const title = data.layout.template?.layout?.yaxis?.title;
    if (title) title.standoff *= look.scale ** 2;
    layout = themedLayout(data, look);
    root.style.height = `${data.height}px`; // a style sheet may overrule it
    root.ariaLabel = layout.meta?.description ?? "";
    config ??= {
      displaylogo: false,
      showTips: false,
      modeBarButtons: [
        [download("png", Plotly.Icons.camera), download("svg", Plotly.Icons.disk), downloadData],
        ["resetScale2d"],
      ],
    };
    root.classList.toggle("clickable", data.clickable);
    if (data.clickable) {
      root.tabIndex = 0;
      root.ariaLabel += " Arrow keys move between points, and Enter chooses.";
    } else root.removeAttribute("tabindex");
    root.dataset.name = data.name;
  }

  const room = () => ({ width: root.clientWidth || undefined, height: root.clientHeight || data?.height });

  function draw(clock) {
    size = room();
    // Plotly writes the visitor's zoom into the layout that it is given, so it gets a copy.
    const sized = structuredClone({ ...layout, ...size });
    onScreen = data.traces.map((trace) => atFrame(trace, clock));
    Plotly.react(root, onScreen.map((trace) => ({ ...trace, meta: undefined })), sized, config);
    if (listening) return;
    listening = true;
    root.on("plotly_click", ({ points }) => data.clickable && !swiped && click(points[0].customdata));
  }

  const resizer = new ResizeObserver(() => {
    const { width, height } = room();
    if (!listening || !width || (width === size.width && height === size.height)) return;
    Plotly.relayout(root, (size = { width, height }));
  });
  resizer.observe(root);

  function destroy() {
    resizer.disconnect();
    Plotly.purge(root);
    root.remove();
    spoken.remove();
  }

  return { update, draw, destroy };
}

// A chart takes tens of milliseconds to draw, so it lets the graph view reach the screen first.
const afterNextPaint = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));

export const { render, remove } = lifecycle(createChart, () =>
  library("plotly", "plotly.min.js").then(afterNextPaint),
);
