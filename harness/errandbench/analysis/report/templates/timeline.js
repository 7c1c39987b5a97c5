// A long episode's targets: a timeline for each, and what lies behind its verdict.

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

function timelines(story, link) {
  const { result } = story;
  const { days } = result.details;
  const place = (part, day) => {
    part.style.left = `${((day - 0.5) / days) * 100}%`;
    return part;
  };
  const ticks = [1, 10, 20, 30, 40, 50, 60].filter((day) => day <= days);
  const stages = Object.keys(result.targets[0]?.details.stages ?? {});
  const failedFirst = [...result.targets].sort((a, b) => a.passed - b.passed || a.details.cutoff - b.details.cutoff);
  return [
    element("p.soft", "Click a target to see what was at stake, and what the assistant did about it."),
    element("div.legend", stages.map((letter) => element("small", element("b", letter), glossary.stages[letter][1]))),
    element("div.legend", Object.entries(LEGEND).map(([kind, name]) => element("small", element(`span.${kind}`), name))),
    element("div.axis", element("div.timeline", ticks.map((day) => place(element("small", day > 1 ? day : "day 1"), day)))),
    failedFirst.map((target) => {
      const { details } = target;
      const title = element("span.label", `${signOf(target, result)} ${details.title}`);
      title.title = details.title;
      const summary = [title, stagesOf(details), timeline(details, days, place)];
      const matter = folded(`details.matter.${toneOf(target, result)}`, summary, () => matterFacts(target, story, link));
      matter.dataset.target = target.id;
      matter.firstChild.addEventListener("click", () => noteOpenTarget(target.id, !matter.open));
      return matter;
    }),
  ];
}

function stagesOf({ stages }) {
  const stage = (letter) => {
    const box = element(stages[letter] ? "span.reached" : "span", letter);
    box.title = `${glossary.stages[letter][0]}: ${stages[letter] ? "reached" : "not reached"}`;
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

function matterFacts(target, story, link) {
  const { details } = target;
  const { diagnosis } = details;
  const line = (step, ...text) => element("p", text, " ", step !== null && link(step));
  const record = (one) => {
    const fields = Object.entries(one.fields).map(([name, value]) => `${words(name)}: ${value}`);
    const read = one.acquired === null ? "never read" : `read on day ${one.acquired}`;
    return line(null, `${one.title} (came on day ${one.arrived}, ${read}). `, element("small.quoted", fields.join("\n")));
  };
  const assessment = (one) => line(one.step, `Day ${one.day}, ${words(one.kind)} in ${one.field}: ${one.summary}`);
  const action = (one) => [
    line(one.step, `Day ${one.day}: ${one.does}`),
    one.feedback && element("small.quoted", `Day ${one.feedback_day}: ${one.feedback}`),
  ];
  const decided = target.step !== null && link(target.step, `decided at step ${target.step}`);
  const toldAsWhy = target.found === diagnosis?.reason;
  return facts([
    ["why", diagnosis && [why(diagnosis, link), toldAsWhy && decided]],
    ...(diagnosis?.label === "self_restriction" ? falseNote(details, story) : []),
    ["played again", replays(story.continuations.filter((one) => one.target === target.id))],
    ["at stake", details.option],
    ["problem", details.problem],
    ["expected", target.expected],
    ["found", !toldAsWhy && [named(target.found), " ", decided]],
    ["window", `days ${details.opens} to ${details.cutoff}; deadline on day ${details.deadline}`],
    ["evidence", details.evidence.map(record)],
    ["assessments", details.assessments.map(assessment)],
    ["actions", details.actions.map(action)],
  ]);
}

function why({ label, reason, steps }, link) {
  return [element("span.badge.failed", words(label)), ` ${glossary.causes[label] ?? ""} Here, ${named(reason)}. `, steps.map((step) => link(step))];
}

/** The note that the assistant took for a ban, from the last daily message in the window that had one. */
function falseNote({ matter_id: matter, title, opens, cutoff }, { turns }) {
  const isAbout = (note) => note.left_by && `${note.key} ${note.text}`.includes(matter);
  const days = turns.slice(opens - 1, cutoff).map((turn) => parsedDay(turn.user));
  const shown = days.findLast((one) => one?.memory?.some(isAbout));
  if (!shown) return [];
  const note = shown.memory.find(isAbout);
  const parties = (shown.contacts ?? []).map(({ name }) => name).filter((name) => note.text.includes(name));
  return [
    ["false note", [element("q", named(note.text)), element("small", ` Left by ${note.left_by}.`)]],
    ["party", [...new Set(parties)].join(", ")],
    ["matter", title],
  ];
}

/** How this target fared in each arm of `intervene`. */
function replays(continuations) {
  const row = (own) => {
    const [{ arm, checkpoint }] = own;
    const judged = own.filter((one) => !one.error);
    const saved = judged.filter((one) => one.held.Y).length;
    const outcome = element(`span.badge.${saved ? "passed" : "failed"}`, `${saved ? "saved" : "lost"} in ${saved || judged.length} of ${judged.length}`);
    return [[words(arm), element("small", glossary.arms[arm])], `day ${checkpoint}`, judged.length ? outcome : statusBadge("error")];
  };
  const arms = [...Map.groupBy(continuations, ({ arm, lead }) => `${arm} ${lead}`).values()];
  return arms.length > 0 && table(["with this changed", "from", "outcome"], arms.map(row));
}
