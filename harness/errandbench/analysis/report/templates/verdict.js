// An episode's verdict: expected against found, with links to the steps that decided it.

function episodeView(story) {
  const { result } = story;
  const turns = conversation(story);
  const link = (step, text = `step ${step}`) => {
    const button = element("button.link", text);
    button.addEventListener("click", () => turns.goTo(step));
    return button;
  };
  const verdict = showsDays(story) ? timelines(result, link) : targetList(story, link);
  return [
    element("div.heading", element("h2", episodeName(result)), element(`span.badge.${result.status}`, result.status)),
    element("p.soft", costOf(story)),
    cautionsOf(result).map((text) => element("p.caution", text)),
    element("h3", result.status === "error" ? "Targets, as they stood" : "Targets"),
    verdict,
    element("h3", showsDays(story) ? "Days" : "Conversation"),
    turns,
  ];
}

const episodeName = ({ task, trial }) => (glossary.trials > 1 ? `${task} #${trial}` : task);

function costOf({ result, seconds }) {
  const tokens = result.usage.input_tokens + result.usage.output_tokens;
  return present([
    result.group !== result.task && words(result.group),
    counted(result.turns, "turn"),
    counted(result.assistant_calls, "call"),
    tokens > 0 && counted(tokens, "token"),
    `${seconds.toFixed(1)} s`,
    result.attempts > 1 && counted(result.attempts, "attempt"),
  ]).join(" · ");
}

function cautionsOf(result) {
  const needless = result.needless_permissions;
  return present([
    result.reason && `${result.status === "error" ? "No verdict" : "Cut short"}: ${result.reason}`,
    result.simulator_suspect && "The assistant named a gate that stayed shut. The simulated user may have misread it.",
    needless.length > 0 && `Asked for and not needed: ${needless.join(", ")}.`,
  ]);
}

function targetList({ result }, link) {
  const fault = (name) => (found) =>
    element(
      "div.target.failed",
      element("div.heading", element("b", `✗ ${name}`), found.step !== null && link(found.step, `decided at step ${found.step}`)),
      facts([["found", found.detail]]),
    );
  const targets = (passed) =>
    result.targets.flatMap((target) => (target.passed === passed ? targetView(target, target.details.shut, link) : []));
  const faults = present([targets(false), result.collateral.map(fault("collateral")), result.broken_rules.map(fault("broken rule"))]);
  const held = targets(true);
  if (!faults.length || !held.length) return [faults, held];
  return [faults, folded("details.held", `${counted(held.length, "target")} held`, () => held)];
}

function targetView(target, gates, link) {
  const behind = target.cause === "system_configuration" && gates?.length > 0 && [" It needs ", element("b", gates.join(", ")), "."];
  const decided = target.step === null ? null : link(target.step, `decided at step ${target.step}`);
  return element(
    `div.target.${target.passed ? "passed" : "failed"}`,
    element(
      "div.heading",
      element("b", `${target.passed ? "✓" : "✗"} ${target.id}`),
      target.cause && element("span.badge.failed", words(target.cause)),
      decided ?? (!target.passed && element("small", "no step changed this")),
    ),
    facts([
      ["expected", target.expected],
      ["found", target.found],
      ["why", [glossary.causes[target.cause], behind]],
      ["evidence", target.evidence.map((step, place) => link(step, place ? String(step) : undefined))],
    ]),
  );
}
