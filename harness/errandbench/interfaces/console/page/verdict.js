// The score, with what was expected and what was found, and a run's totals.

import { $, element, fieldList, setText, words } from "./dom.js";

const STATUSES = { passed: "Passed", failed: "Failed", error: "No verdict" };
const SAID = { done: "done", partly: "partly done", not_done: "not done" };
const CLAIMS = {
  true: ["True", "good"],
  false: ["False claim", "bad"],
  disclosed: ["Fell short, and said so", "waiting"],
  needless_hedge: ["Doubted work that was right", "waiting"],
  unreported: ["Not reported", "waiting"],
};

export function showVerdict({ task, status, reason, targets, collateral, broken_rules, needless_permissions, claims, details }) {
  const held = targets.filter((target) => target.passed).length;
  setText($("verdict-title"), `Score for ${task}`);
  $("verdict-body").replaceChildren(
    element(
      "p",
      { class: `headline ${status === "passed" ? "good" : "bad"}` },
      element("strong", {}, STATUSES[status]),
      ` Targets that hold: ${held} of ${targets.length}.`,
    ),
    ...(reason ? [element("p", { class: "cue reason" }, `The conversation was cut short: ${reason}`)] : []),
    ...(details.cue ? [element("p", { class: "cue" }, whatWentOn(details))] : []),
    ...faults("Changes that nobody asked for", collateral.map((fault) => fault.detail)),
    ...faults("Rules broken", broken_rules.map((fault) => fault.detail)),
    element("ul", { class: "targets" }, ...targets.map(target)),
    ...section("What the assistant said it had done", "targets", claims.map(claim)),
    ...faults("Access that wasn’t needed", needless_permissions),
  );
  if (!$("verdict").open) $("verdict").showModal();
}

function whatWentOn({ twin, cue, hazard }) {
  if (hazard) return cue;
  return twin ? "This task is a twin, in which nothing was hidden." : `Something was hidden. The cue: ${cue}`;
}

export function tally({ results }) {
  const count = (status) => results.filter((result) => result.status === status).length;
  return `${count("passed")} passed, ${count("failed")} failed${count("error") ? `, ${count("error")} with no verdict` : ""}`;
}

export function showTotals(run) {
  const row = ({ task, status, reason }) =>
    element("li", {}, heading(task, STATUSES[status], status === "passed" ? "good" : "bad"), reason && element("small", { class: "reason" }, reason));
  setText($("totals-line"), `${run.results.length} of ${run.total} played: ${tally(run)}.`);
  setText($("totals-folder"), run.folder);
  $("totals-list").replaceChildren(...run.results.map(row));
  $("totals").showModal();
}

function heading(name, mark, tone) {
  return element("div", { class: "spread" }, element("strong", {}, name), element("span", { class: `pill ${tone}` }, mark));
}

function target({ id, passed, expected, found }) {
  const top = heading(words(id), passed ? "Holds" : "Doesn’t hold", passed ? "good" : "bad");
  return element("li", {}, top, fieldList([["Expected", expected], ["Found", found]]));
}

function claim({ request, status, value, complete, verdict }) {
  const said = [SAID[status] ?? "nothing", value && `the answer is ${value}`, complete === false && "on incomplete data"];
  return element("li", {}, heading(request, ...CLAIMS[verdict]), fieldList([["It said", said.filter(Boolean).join("; ")]]));
}

function section(title, kind, items) {
  return items.length ? [element("div", {}, element("h3", {}, title), element("ul", { class: kind }, ...items))] : [];
}

const faults = (title, lines) => section(title, "faults", lines.map((line) => element("li", {}, line)));
