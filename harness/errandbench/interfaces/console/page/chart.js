// A chart that the assistant plotted: bars for a short series, a line for a long one.

import { element, shape, spelled, worldTime } from "./dom.js";

const WIDTH = 300;
const HEIGHT = 96;
const MOST_BARS = 45;
const MINUTES = { minute: 1, hour: 60, day: 1440 };
const DIGITS = { maximumFractionDigits: 1, maximumSignificantDigits: 3, roundingPriority: "morePrecision" };
const figure = new Intl.NumberFormat("en-US", DIGITS).format;

export function chart({ time_series: values, start_time, granularity, unit }) {
  const parts = { day: "numeric", month: "short" };
  if (granularity !== "day") Object.assign(parts, { hour: "2-digit", minute: "2-digit" });
  const when = (index) => spelled(new Date(+worldTime(start_time) + index * MINUTES[granularity] * 60000), parts);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const [bottom, top] = [Math.min(least, 0), Math.max(most, 0)];
  const y = (value) => HEIGHT - ((value - bottom) / (top - bottom || 1)) * HEIGHT;
  const step = WIDTH / values.length;

  const bar = (value, index) => {
    const box = { x: (index + 0.12) * step, width: 0.76 * step, y: Math.min(y(value), y(0)) };
    const tip = shape("title", {}, `${when(index)}: ${figure(value)} ${unit}`);
    return shape("rect", { ...box, height: Math.abs(y(value) - y(0)), rx: 2 }, tip);
  };
  const points = values.map((value, index) => `${(index + 0.5) * step},${y(value)}`).join(" ");
  const marks = values.length <= MOST_BARS ? values.map(bar) : [shape("polyline", { points })];
  const title = `${unit} by ${granularity}`;
  const range = `${figure(least)} to ${figure(most)}`;
  const [first, last] = [when(0), when(values.length - 1)];
  return element(
    "li",
    { class: "chart" },
    element("div", { class: "spread" }, element("strong", {}, title), element("small", {}, range)),
    shape(
      "svg",
      { viewBox: `0 -2 ${WIDTH} ${HEIGHT + 4}`, role: "img", "aria-label": `${title}, ${first} to ${last}: ${range}` },
      shape("line", { x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
      ...marks,
    ),
    element("div", { class: "spread" }, element("small", {}, first), element("small", {}, last)),
  );
}
