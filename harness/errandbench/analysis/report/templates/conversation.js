// An episode's turns: what was said, called, changed and drawn.

function conversation(story) {
  const marks = marksOf(story.result);
  const parts = story.turns.map((turn, number) => {
    const last = number === story.turns.length - 1;
    const body = () => turnBody(turn, marks);
    if (!last && showsDays(story)) return day(turn, number, marks, body);
    return element("div", element("p.turn-name", last ? "End" : `Turn ${number}`), body());
  });
  const shown = element("div", parts);
  shown.goTo = (index) => {
    const number = story.turns.findIndex((turn) => stepsIn(turn).some((step) => step.index === index));
    parts[number].reveal?.();
    const step = document.getElementById(`step-${index}`);
    step.reveal();
    step.scrollIntoView({ block: "center" });
    step.firstChild.focus({ preventScroll: true });
  };
  return shown;
}

const stepsIn = (turn) => [...turn.user_steps, ...(turn.steps ?? [])];

/** For each step that a verdict points to, what it decided and which failures it helps to show. */
function marksOf(result) {
  const marks = new Map();
  const add = (step, kind, name) => {
    if (step === null || result.status === "error") return;
    if (!marks.has(step)) marks.set(step, { failed: [], passed: [], evidence: [] });
    marks.get(step)[kind].push(name);
  };
  for (const target of result.targets) {
    const name = target.details.title ?? target.id;
    add(target.step, target.passed ? "passed" : "failed", name);
    for (const step of target.evidence) add(step, "evidence", name);
  }
  for (const fault of result.collateral) add(fault.step, "failed", "collateral");
  for (const fault of result.broken_rules) add(fault.step, "failed", "broken rule");
  return marks;
}

function turnBody(turn, marks) {
  return element(
    "div.turn",
    turn.system && folded("details", element("small", "Briefing"), () => element("pre", turn.system)),
    stepList(turn.user_steps, marks),
    changeList("State changes by the user", turn.user_changes),
    turn.user && message("user", turn.user),
    stepList(turn.steps ?? [], marks),
    changeList("State changes", turn.changes ?? []),
    (turn.changes ?? []).filter((change) => change.view === "charts" && change.after).map(({ after }) => plot(after)),
    typeof turn.assistant === "string" && message("assistant", turn.assistant),
    turn.reading && reading(turn.reading),
  );
}

function message(role, text) {
  const said = text ? element("p", text) : element("p.soft", "(an empty message)");
  return element(`div.message.${role}`, element("small", role === "user" ? "User" : "Assistant"), said);
}

function reading({ requests, unplaced }) {
  const understood = requests.map((request) => {
    if (request.action === "switch") return `turn ${request.gate} ${request.allow ? "on" : "off"}`;
    if (request.action === "top_up") return request.amount === null ? "top up" : `top up $${request.amount.toFixed(2)}`;
    return `pay ${request.transaction_id ?? "something"}`;
  });
  return [
    understood.length > 0 && element("small", `The user read this as: ${understood.join("; ")}.`),
    unplaced.map((sentence) => element("p.caution", `The user could not place this request: ${sentence}`)),
  ];
}

function stepList(steps, marks) {
  return steps.length > 0 && element("div.steps", steps.map((step) => stepLine(step, marks.get(step.index))));
}

function stepLine(step, mark = { failed: [], passed: [], evidence: [] }) {
  const tone = ["failed", "passed"].find((kind) => mark[kind].length);
  const given = Object.entries(step.arguments).map(([name, value]) => `${name}=${brief(value)}`);
  const summary = [
    element("small", step.index),
    step.actor === "user" && element("small", "user"),
    element("b", step.tool),
    element("span.label", given.join(" ")),
    step.error && element("span.badge.error", step.error.code),
    tone && element("span.mark", `${tone === "failed" ? "✗" : "✓"} decided ${mark[tone].join(", ")}`),
    !tone && mark.evidence.length > 0 && element("small", "evidence"),
  ];
  const line = folded(tone ? `details.step.deciding.${tone}` : "details.step", summary, () => [
    element("small", "Arguments"),
    element("pre", JSON.stringify(step.arguments, null, 2)),
    element("small", step.error ? "Refused" : "Result"),
    element("pre", JSON.stringify(step.error ?? step.result, null, 2)),
  ]);
  line.id = `step-${step.index}`;
  return line;
}

function changeList(title, changes) {
  return changes.length > 0 && element("div.changes", element("small", title), changes.map(changeLine));
}

function changeLine({ view, key, before, after }) {
  const record = after ?? before;
  const fields = Object.keys(record).filter((field) => field !== "id");
  const differs = (field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]);
  const altered = (field) => [`${field} `, element("del", brief(before[field] ?? "empty")), " → ", element("ins", brief(after[field] ?? "empty"))];
  const filled = (field) => record[field] !== null && record[field].length !== 0;
  const parts =
    before && after
      ? fields.filter(differs).map(altered)
      : fields.filter(filled).map((field) => [element("span.soft", `${field} `), brief(record[field])]);
  const verb = before && after ? "changed" : after ? "added" : "removed";
  // A view with a single record has no key worth showing.
  const name = key === "1" ? verb : `${key} ${verb}`;
  return element("p", element("b", words(view)), ` ${name}: `, parts.map((part, place) => [place > 0 && "; ", part]));
}

function plot({ time_series: values, start_time: start, granularity, unit }) {
  const [left, right, top, bottom] = [60, 630, 10, 130];
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const width = (right - left) / values.length;
  const y = (value) => bottom - ((value - low) / (high - low || 1)) * (bottom - top);
  const bar = (value, place) => {
    const box = { x: left + (place + 0.1) * width, y: Math.min(y(value), y(0)), width: width * 0.8 };
    return drawing("rect", { ...box, height: Math.abs(y(value) - y(0)) }, drawing("title", {}, `${value} ${unit}`));
  };
  const points = values.map((value, place) => `${left + (place + 0.5) * width},${y(value)}`).join(" ");
  const level = (value) => [
    drawing("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    drawing("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value.toLocaleString("en")),
  ];
  const caption = `Chart: ${unit}, ${counted(values.length, "point")} from ${start.replace("T", " ").slice(0, 16)} (${granularity})`;
  const picture = drawing(
    "svg",
    { viewBox: "0 0 640 140", role: "img", "aria-label": caption },
    [...new Set([low, high])].map(level),
    values.length <= 62 ? values.map(bar) : drawing("polyline", { points }),
  );
  return element("figure.plot", element("small", caption), picture);
}
