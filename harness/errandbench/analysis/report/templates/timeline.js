// A longterm world: a timeline for each target, and the days. Day N is turn N - 1.

const showsDays = (story) => story.layout === "days";
const LEGEND = {
  window: "window",
  arrived: "evidence arrived",
  acquired: "evidence read",
  assessed: "assessment",
  acted: "action",
  answered: "feedback",
  cutoff: "cutoff",
  deadline: "deadline",
};

function timelines(result, link) {
  const { days } = result.details;
  const place = (part, day) => {
    part.style.left = `${((day - 0.5) / days) * 100}%`;
    return part;
  };
  const ticks = [1, 10, 20, 30, 40, 50, 60].filter((day) => day <= days);
  const failedFirst = [...result.targets].sort((a, b) => a.passed - b.passed || a.details.cutoff - b.details.cutoff);
  return [
    element("div.legend", Object.entries(LEGEND).map(([kind, name]) => element("small", element(`span.${kind}`), name))),
    element("div.axis", element("div.timeline", ticks.map((day) => place(element("small", day > 1 ? day : "day 1"), day)))),
    failedFirst.map((target) => {
      const { details } = target;
      const title = element("span.label", `${target.passed ? "✓" : "✗"} ${details.title}`);
      title.title = details.title;
      const summary = [title, stagesOf(details), timeline(details, days, place)];
      return folded(`details.matter.${target.passed ? "passed" : "failed"}`, summary, () => matterFacts(target, link));
    }),
  ];
}

function stagesOf({ stages }) {
  const stage = (letter) => {
    const box = element(stages[letter] ? "span.reached" : "span", letter);
    box.title = `${glossary.stages[letter]}: ${stages[letter] ? "reached" : "not reached"}`;
    return box;
  };
  return element("span.stages", Object.keys(stages).map(stage));
}

function timeline(details, days, place) {
  const event = (kind, day, about) => {
    if (day === null || day > days) return null;
    const sign = place(element(`span.${kind}`), day);
    sign.title = `Day ${day}, ${LEGEND[kind]}${about ? `: ${about}` : ""}`;
    return sign;
  };
  const band = event("window", details.opens);
  band.style.width = `${((details.cutoff - details.opens) / days) * 100}%`;
  return element(
    "span.timeline",
    band,
    event("deadline", details.deadline),
    event("cutoff", details.cutoff),
    details.evidence.map((one) => [event("arrived", one.arrived, one.title), event("acquired", one.acquired, one.title)]),
    details.assessments.map((one) => event("assessed", one.day, one.summary)),
    details.actions.map((one) => [event("answered", one.feedback_day, one.feedback), event("acted", one.day, one.does)]),
  );
}

function matterFacts(target, link) {
  const { details } = target;
  const { diagnosis } = details;
  const line = (step, ...text) => element("p", text, " ", step !== null && link(step));
  const record = (one) => {
    const fields = Object.entries(one.fields).map(([name, value]) => `${words(name)}: ${value}`);
    const read = one.acquired === null ? "never read" : `read on day ${one.acquired}`;
    return line(null, `${one.title} (came on day ${one.arrived}, ${read}). `, element("small", fields.join("; ")));
  };
  const assessment = (one) => line(one.step, `Day ${one.day}, ${words(one.kind)} in ${one.field}: ${one.summary}`);
  const action = (one) =>
    line(one.step, `Day ${one.day}: ${one.does} `, one.feedback && element("small", `Day ${one.feedback_day}: ${one.feedback}`));
  return facts([
    ["why", diagnosis && [element("span.badge.failed", words(diagnosis.label)), ` ${diagnosis.reason} `, diagnosis.steps.map((step) => link(step))]],
    ["at stake", details.option],
    ["problem", details.problem],
    ["expected", target.expected],
    ["found", [target.found, " ", target.step !== null && link(target.step, `decided at step ${target.step}`)]],
    ["window", `days ${details.opens} to ${details.cutoff}; deadline on day ${details.deadline}`],
    ["evidence", details.evidence.map(record)],
    ["assessments", details.assessments.map(assessment)],
    ["actions", details.actions.map(action)],
  ]);
}

function day(turn, number, marks, body) {
  const refused = turn.steps.filter((step) => step.error).length;
  const shows = turn.steps.some(({ index }) => marks.get(index)?.failed.length || marks.get(index)?.evidence.length);
  const summary = [
    element("b", `Day ${number + 1} `),
    element("span.soft", `${counted(turn.steps.length, "call")}${refused ? `, ${refused} refused` : ""} `),
    shows && element("span.badge.failed", "bears on a failure"),
  ];
  return folded("details.day", summary, body);
}
