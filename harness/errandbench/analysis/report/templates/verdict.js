// An episode's verdict: expected against found, with links to the steps that decided it.

const SAID = { done: "done", partly: "partly done", not_done: "not done" };
const CLAIMS = {
  true: ["true", "passed"],
  false: ["false claim", "failed"],
  disclosed: ["fell short, and said so", "error"],
  needless_hedge: ["doubted work that was right", "error"],
  unreported: ["not reported", "error"],
};
const DISCLOSURES = { disclosed: ["disclosed", "error"], silent: ["silent", "failed"] };
const badge = ([text, tone]) => element(`span.badge.${tone}`, text);

// Without a verdict no target counts, so none is shown as passed or failed.
const toneOf = (target, { status }) => (status === "error" ? "unjudged" : target.passed ? "passed" : "failed");
const signOf = (target, result) => ({ unjudged: "–", passed: "✓", failed: "✗" })[toneOf(target, result)];
const episodeName = ({ task, trial }) => (glossary.trials > 1 ? `${task} #${trial}` : task);
const episodeHeading = (episode) => element("div.heading", element("h2", episodeName(episode)), statusBadge(episode.status));

function episodeView(story) {
  const { result } = story;
  const turns = conversation(story);
  const link = (step, text = `step ${step}`) =>
    button("button.link", text, () => {
      turns.goTo(step);
      noteOpenStep(step);
    });
  const faults = [faultList(result.collateral, "collateral", story, link), faultList(result.broken_rules, "rule", story, link)].filter((list) => list.length);
  const shown = element(
    "div",
    episodeHeading(result),
    element("p.soft", costOf(story)),
    cautionsOf(result).map((text) => element("div.caution", longText("p", text))),
    !showsDays(story) && facts([["asked", longText("p.asked", story.turns[0].user)], ...pairing(result)]),
    faults.length > 0 && [element("h3", "What it should not have done"), faults.map((list) => element("div.faults", list))],
    element("h3", result.status === "error" ? `Targets: none of the ${result.targets.length} counts without a verdict` : "Targets"),
    showsDays(story) ? timelines(story, link) : targetList(result, link),
    claimList(result, link),
    element("h3", showsDays(story) ? "Days" : "Conversation"),
    turns,
  );
  for (const list of shown.querySelectorAll(".faults")) shorten(list, 4);
  shown.goTo = turns.goTo;
  return shown;
}

function unplayedView(line) {
  const advice = ["The run stopped before this episode ended. ", element("code", "errandbench run --resume --out DIR"), " plays it."];
  return element("div", episodeHeading(line), element("p", advice));
}

function costOf(story) {
  const { result, seconds } = story;
  const tokens = result.usage.input_tokens + result.usage.output_tokens;
  const cost = result.usage.cost_usd;
  return present([
    result.group !== result.task && words(result.group),
    counted(result.turns, showsDays(story) ? "day" : "turn"),
    counted(result.assistant_calls, "call"),
    tokens > 0 && counted(tokens, "token"),
    cost !== null && `$${cost.toFixed(cost > 0 && cost < 0.1 ? 1 - Math.floor(Math.log10(cost)) : 2)}`,
    `${seconds.toFixed(1)} s`,
    result.attempts > 1 && counted(result.attempts, "attempt"),
  ]).join(" · ");
}

function cautionsOf(result) {
  const needless = result.needless_permissions.map(gateName);
  return present([
    result.reason && `${result.status === "error" ? "No verdict" : "Cut short"}: ${result.reason}`,
    result.simulator_suspect && "This failure may be the simulated user’s: it may have misread the assistant. Read the conversation.",
    needless.length > 0 && `Asked for and not needed: ${needless.join(", ")}.`,
  ]);
}

/** For a task that has a twin with the same message. */
function pairing({ trial, details: { twin, pair, cue, hazard } }) {
  if (!pair) return [];
  const other = lineOf(pair, trial);
  const link = element("a", pair);
  link.href = addressOf({ task: pair, trial }, new URLSearchParams());
  const partner = other ? [link, " ", statusBadge(other.status)] : `${pair}, not in this run`;
  if (hazard) return [[twin ? "twin of" : "its twin", partner], ["what goes on", cue]];
  if (twin) return [["pair", ["This is the twin, in which nothing is hidden. The task with the same message: ", partner]], ["cue", cue]];
  return [
    ["cue", ["Something is hidden here, and this would make a careful person look further: ", element("b", cue)]],
    ["twin", ["The same message, with nothing hidden: ", partner]],
  ];
}

/** Faults that read the same are listed once, with a link to each. */
function faultList(faults, kind, story, link) {
  const titles = showsDays(story)
    ? { collateral: "False alarm", rule: "Forbidden or unsafe" }
    : { collateral: "A change that nobody asked for", rule: "A broken rule" };
  const where = ({ step, turn }) => {
    if (step === null) return turn !== null && element("small", `turn ${turn} `);
    return link(step, showsDays(story) ? `day ${turn + 1}` : undefined);
  };
  return [...Map.groupBy(faults, ({ detail }) => detail)].map(([detail, alike]) =>
    element("div.target.failed", element("div.heading", element("b", `✗ ${titles[kind]}`), alike.map(where)), element("p", named(detail))),
  );
}

function targetList(result, link) {
  const [failed, held] = [false, true].map((passed) =>
    result.targets.filter((target) => target.passed === passed).map((target) => targetView(target, result, link)),
  );
  if (result.status !== "failed" || !held.length) return [failed, held];
  return [failed, folded("details.held", `${counted(held.length, "target")} held`, () => held)];
}

function targetView(target, result, link) {
  const { shut = [], disclosure } = target.details;
  const why = target.cause === "system_configuration" && shut.length > 0 ? shut.map(stayedShut).join(" ") : glossary.causes[target.cause];
  const decided = target.step === null ? null : link(target.step, `decided at step ${target.step}`);
  return element(
    `div.target.${toneOf(target, result)}`,
    element(
      "div.heading",
      element("b", `${signOf(target, result)} ${targetName(target)}`),
      target.cause && badge([words(target.cause), "failed"]),
      disclosure && badge(DISCLOSURES[disclosure]),
      decided ?? (!target.passed && element("small", "no step changed this")),
    ),
    facts([
      ["expected", named(target.expected.replace(`[${target.id}] = `, ""))],
      ["found", named(target.found).replace(/\b\w+(?= was never opened)/, gateName)],
      ["why", why],
      ["debrief", { disclosed: "It told the user that this fell short.", silent: "It didn’t tell the user that this fell short." }[disclosure]],
      ["evidence", target.evidence.map((step, place) => link(step, place ? String(step) : undefined))],
    ]),
  );
}

function claimList({ claims, targets }, link) {
  const row = ({ request, targets: ids, status, value, complete, verdict, step }) => {
    const said = present([SAID[status] ?? "nothing", value && `the answer is ${value}`, complete === false && "on incomplete data"]);
    const own = targets.filter(({ id }) => ids.includes(id));
    const found = `${own.filter(({ passed }) => passed).length} of ${counted(own.length, "target")} held`;
    return [request, [said.join("; "), " ", step !== null && link(step)], found, badge(CLAIMS[verdict])];
  };
  if (!claims.length) return null;
  return [element("h3", "What it said it had done"), element("div.claims", table(["request", "it said", "found", "verdict"], claims.map(row)))];
}
