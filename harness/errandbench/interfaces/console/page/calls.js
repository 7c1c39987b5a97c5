// Tool calls as they happen, newest first, each with the records that it changed.

import { $, element, setText, showList } from "./dom.js";

const SIGNS = { added: "+", removed: "−", changed: "~" };

export function showCalls(calls) {
  const total = calls.at(-1)?.number ?? 0;
  $("no-calls").hidden = total > 0;
  setText($("call-count"), total > calls.length ? `latest ${calls.length} of ${total}` : total ? `${total} so far` : "");
  showList($("calls"), calls.toReversed(), call);
}

function call({ number, actor, tool, arguments: given, error, result, changes }) {
  const brief = Object.entries(given).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const heading = element(
    "summary",
    {},
    element("span", { class: "number" }, String(number)),
    element("span", { class: "what" }, element("strong", { class: "mono" }, tool), element("small", {}, brief.join(", "))),
    element("span", { class: `pill ${error ? "bad" : actor}` }, error ? "Refused" : actor === "user" ? "User" : "Assistant"),
  );
  const block = (title, text) => element("div", {}, element("small", {}, title), element("pre", { tabindex: 0 }, text));
  return element(
    "li",
    {},
    element("details", {}, heading, block("Arguments", JSON.stringify(given, null, 1)), result && block("Result", result)),
    error && element("p", { class: "outcome error" }, element("code", {}, error.code), " ", error.message),
    ...changes.map(change),
  );
}

function change({ kind, subject, detail }) {
  return element(
    "p",
    { class: `outcome change ${kind}` },
    element("span", { class: "sign", role: "img", "aria-label": kind }, SIGNS[kind]),
    element("span", {}, element("code", {}, subject), " ", detail),
  );
}
