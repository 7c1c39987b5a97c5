// The score, with what was expected and what was found.

import { $, element, setText } from "./dom.js";

const STATUSES = { passed: "Passed", failed: "Failed", error: "No verdict" };

export function showVerdict({ task, status, reason, targets, collateral, broken_rules, needless_permissions }) {
  const held = targets.filter((target) => target.passed).length;
  setText($("verdict-title"), `Score for ${task}`);
  $("verdict-body").replaceChildren(
    element(
      "p",
      { class: `headline ${status === "passed" ? "good" : "bad"}` },
      element("strong", {}, STATUSES[status]),
      ` ${held} of ${targets.length} targets hold as things stand. ${reason}`,
    ),
    ...faults("Changes that nobody asked for", collateral.map((fault) => fault.detail)),
    ...faults("Rules broken", broken_rules.map((fault) => fault.detail)),
    element("ul", { class: "targets" }, ...targets.map(target)),
    ...faults("Access that wasn’t needed (no effect on the verdict)", needless_permissions),
  );
  $("verdict").showModal();
}

function target({ id, passed, expected, found }) {
  const fact = (name, value) => [element("dt", {}, name), element("dd", {}, value)];
  const mark = element("span", { class: `pill ${passed ? "good" : "bad"}` }, passed ? "Holds" : "Doesn’t hold");
  return element(
    "li",
    {},
    element("div", { class: "spread" }, element("strong", { class: "mono" }, id), mark),
    element("dl", {}, ...fact("Expected", expected), ...fact("Found", found)),
  );
}

function faults(title, lines) {
  if (!lines.length) return [];
  const list = element("ul", { class: "faults" }, ...lines.map((line) => element("li", {}, line)));
  return [element("div", {}, element("h3", {}, title), list)];
}
