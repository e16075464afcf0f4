// The numbers of a chart as CSV, with a row for each point or tile.

// The same rule as in drej_core/export/tables.py: what a spreadsheet would run stays text.
const FORMULA = /^(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]/;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

export const asPlainText = (html) =>
  String(html).replaceAll("<br>", " ").replace(/&(lt|gt|amp);/g, (it) => ENTITIES[it]);

export const tick = (axis, value) => axis?.ticktext?.[axis.tickvals.indexOf(value)] ?? value;

function field(value) {
  if (typeof value !== "string") return value ?? "";
  const text = asPlainText(value);
  return text && `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function tiles({ name, colorbar, x, y, z, text, meta }) {
  const series = name ?? colorbar?.title?.text;
  return (meta?.values ?? z).flatMap((row, i) =>
    row.map((value, j) => ({ series, x: x[j], y: y[i], value, label: !meta?.values ? text?.[i][j] : null })),
  ).filter(({ value }) => value !== null);
}

// A band's outline runs along its low edge, and back along its high one.
function edges({ legendgroup: name, x, y }) {
  const edge = (k) => (k < x.length / 2 ? "lowest" : "highest");
  return x.map((_, k) => ({ series: `${name} (${edge(k)})`, x: x[k], y: y[k] }));
}

function points({ name: series, x, y, text, error_y: errorY, error_x: errorX }) {
  const margins = (errorY ?? errorX)?.array;
  const label = (k) => (Array.isArray(text) ? text[k] : null);
  return x.map((_, k) => ({ series, x: x[k], y: y[k], margin: margins?.[k], label: label(k) }));
}

function rowsOf(trace) {
  if (trace.meta?.placeholder || trace.visible === false) return [];
  if (trace.type === "heatmap") return tiles(trace);
  if (trace.fill === "toself") return trace.legendgroup ? edges(trace) : [];
  return trace.hoverinfo === "skip" ? [] : points(trace);
}

export function asCsv(traces, { xaxis, yaxis }) {
  const rows = traces
    .flatMap(rowsOf)
    .filter(({ x, y }) => x !== null && y !== null)
    .map((row) => ({ ...row, x: tick(xaxis, row.x), y: tick(yaxis, row.y) }));
  const used = (name) => rows.some((row) => (row[name] ?? "") !== "");
  const columns = ["series", "x", "y", "value", "margin", "label"].filter(used);
  const titles = { x: xaxis?.title?.text, y: yaxis?.title?.text };
  const lines = [
    columns.map((name) => titles[name] || name),
    ...rows.map((row) => columns.map((name) => row[name])),
  ];
  return `\uFEFF${lines.map((line) => `${line.map(field).join(",")}\r\n`).join("")}`;
}
