// An episode's turns: what was said, called, changed and drawn.

function conversation(story) {
  const marks = marksOf(story.result);
  const parts = story.turns.map((turn, number) => {
    const last = number === story.turns.length - 1;
    const body = () => turnBody(turn, marks, !last && showsDays(story));
    if (!last && showsDays(story)) return day(turn, number, marks, body);
    return element("div", element("p.turn-name", last ? "End" : `Turn ${number}${turn.debrief ? ": the debrief, in which nothing can be changed" : ""}`, traceLink(turn)), body());
  });
  const shown = element("div", parts);
  shown.goTo = (index) => {
    const number = story.turns.findIndex((turn) => stepsIn(turn).some((step) => step.index === index));
    if (number < 0) return;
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
    const name = targetName(target);
    add(target.step, target.passed ? "passed" : "failed", name);
    for (const step of target.evidence) add(step, "evidence", name);
  }
  for (const fault of result.collateral) add(fault.step, "failed", "a change that nobody asked for");
  for (const fault of result.broken_rules) add(fault.step, "failed", "a broken rule");
  return marks;
}

function turnBody(turn, marks, isDay) {
  return element(
    "div.turn",
    turn.system && folded("details", element("small", "Briefing"), () => longText("pre", turn.system)),
    stepList(turn.user_steps, marks),
    changeList("Changed meanwhile, without a word to the assistant", turn.world_changes),
    changeList("Changed by the user", turn.user_changes),
    turn.user && ((isDay && dailyMessage(turn.user)) || message("user", turn.user)),
    stepList(turn.steps ?? [], marks),
    changeList("Changed by the assistant", turn.changes ?? []),
    (turn.changes ?? []).map(({ chart }) => chart && plot(chart)),
    typeof turn.assistant === "string" && message("assistant", turn.assistant),
    turn.reading && reading(turn.reading),
  );
}

/** Only an http or https address is ever stored. */
function traceLink({ trace_url: href }) {
  return href && Object.assign(element("a", "the agent’s trace"), { href, rel: "noreferrer" });
}

function message(role, text) {
  const said = text ? longText("p", text) : element("p.soft", "(an empty message)");
  return element(`div.message.${role}`, element("small", role === "user" ? "User" : "Assistant"), said);
}

function reading({ requests, unplaced, exact }) {
  const heading = exact ? "The user was sent these requests" : "The user read this as a request to";
  return [
    requests.length > 0 && element("small", `${heading}: ${requests.map(requested).join("; ")}.`),
    unplaced.map((sentence) => element("p.caution", `The user could not tell what this asks for: ${sentence}`)),
  ];
}

function requested(request) {
  if (request.action === "switch") return `turn ${positionOf(request.gate, request.allow)} ${gateName(request.gate)}`;
  if (request.action === "top_up") return request.amount === null ? "top up" : `top up $${request.amount.toFixed(2)}`;
  if (request.action === "pay") return `pay ${request.transaction_id ?? "something"}`;
  return words(request.tool);
}

function reallyHappened({ error, really }) {
  if (really.fault === "stale_read") return "stale read: really had another result";
  if (really.error) return `${really.fault === "dropped_write" ? "dropped write: " : ""}really did not go through`;
  return error ? "really went through" : "really had another result";
}

function stepList(steps, marks) {
  return steps.length > 0 && element("div.steps", steps.map((step) => stepLine(step, marks.get(step.index))));
}

function stepLine(step, mark = { failed: [], passed: [], evidence: [] }) {
  const tone = ["failed", "passed"].find((kind) => mark[kind].length);
  const given = Object.entries(step.arguments).map(([name, value]) => `${words(name)}: ${brief(value)}`);
  const summary = [
    element("small", step.index),
    step.actor !== "assistant" && element("small", step.actor),
    element("b", step.tool),
    element("span.label", given.join(" · ")),
    step.error && element("span.badge.error", `${step.really ? "told" : "refused"}: ${words(step.error.code).toLowerCase()}`),
    step.really && element("span.badge.failed", reallyHappened(step)),
    tone && element("span.mark", `${tone === "failed" ? "✗" : "✓"} ${mark[tone].join(", ")}`),
    !tone && mark.evidence.length > 0 && element("small", "evidence"),
  ];
  const block = (title, value) => element("div", element("small", title), longText("pre", JSON.stringify(value, null, 2)));
  const line = folded(tone ? `details.step.deciding.${tone}` : "details.step", summary, () => [
    block("Arguments", step.arguments),
    element(
      "div.beside",
      block(step.really ? "What it was told" : step.error ? "Refused" : "Result", step.error ?? step.result),
      step.really && block("What really happened", step.really.error ?? step.really.result),
    ),
  ]);
  line.id = `step-${step.index}`;
  return line;
}

function changeList(title, changes) {
  return changes.length > 0 && element("div.changes", element("small", title), changes.map(changeLine));
}

function changeLine({ view, kind, title, fields }) {
  const field = ([label, text, after], place) => [
    place > 0 && "; ",
    element("span.soft", `${label} `),
    after === undefined ? element("bdi", text.replaceAll("\n", " / ")) : [element("del", text), " → ", element("ins", after)],
  ];
  return element("p", element("b", view), `: ${kind} `, title && [element("q", element("bdi", title)), " "], fields.map(field));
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
    drawing("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value.toLocaleString("en", { maximumSignificantDigits: 6 })),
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
