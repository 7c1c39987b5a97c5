// Tool calls as they happen, newest first, each with the records that it changed.

import { $, element, fieldList, folded, setText, showList } from "./dom.js";

const ACTORS = { user: "User", assistant: "Assistant", world: "Unannounced" };

export function showCalls(calls) {
  const total = calls.at(-1)?.number ?? 0;
  $("no-calls").hidden = total > 0;
  setText($("call-count"), total > calls.length ? `latest ${calls.length} of ${total}` : total ? `${total} so far` : "");
  showList($("calls"), calls.toReversed(), call);
}

function call({ number, actor, tool, arguments: given, error, result, really, changes }) {
  const brief = Object.entries(given).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const heading = element(
    "summary",
    {},
    element("span", { class: "number" }, String(number)),
    element("span", { class: "what" }, element("strong", { class: "mono" }, tool), element("small", {}, brief.join(", "))),
    element("span", { class: `pill ${error || really ? "bad" : actor}` }, really?.fault ? "Fault" : error ? "Refused" : ACTORS[actor]),
  );
  const block = (title, value) =>
    value && element("div", {}, element("small", {}, title), element("pre", {}, JSON.stringify(value, null, 1)));
  const body = () => [
    block("Arguments", given),
    block(really ? "What it was told" : "Result", result ?? error),
    block("What really happened", really?.result ?? really?.error),
  ];
  return element(
    "li",
    {},
    folded(heading, body),
    error && element("p", { class: "outcome error" }, element("code", {}, error.code), " ", error.message),
    really && element("p", { class: "outcome change" }, reallyHappened(really, error)),
    ...changes.map(change),
  );
}

function reallyHappened(really, toldError) {
  if (really.error) return `Really, it did not go through: ${really.error.message}`;
  return toldError ? "Really, it went through." : "Really, the result was another. Open the call to see both.";
}

function change({ kind, view, title, fields }) {
  return element(
    "div",
    { class: `outcome change ${kind}` },
    element("p", {}, element("strong", {}, view), `: ${kind} `, title && element("q", { dir: "auto" }, title)),
    fieldList(fields),
  );
}
