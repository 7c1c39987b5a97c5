// The user's phone: the things that only they can do, and what the assistant has left for them.
// Payments, switches and records are on separate screens, so that one growing never moves another.

import { chart } from "./chart.js";
import { $, button, confirmFirst, dollars, element, fieldList, setText, showList, spelled, toast, words, worldTime } from "./dom.js";
import { Sheets } from "./sheets.js";

const CLOCK = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
const IN_USE_MILLISECONDS = 2000;

export class Phone {
  lastUsed = -Infinity;

  constructor(user) {
    this.user = user;
    this.sheets = new Sheets(user);
    $("top-up").addEventListener("submit", (event) => {
      event.preventDefault();
      this.topUp();
    });
    for (const tab of $("tabs").children) tab.addEventListener("click", () => this.open(tab));
    for (const name of ["pointermove", "pointerdown", "keydown"]) {
      $("phone").addEventListener(name, () => (this.lastUsed = performance.now()));
    }
  }

  get inUse() {
    return performance.now() - this.lastUsed < IN_USE_MILLISECONDS;
  }

  open(chosen) {
    for (const tab of $("tabs").children) {
      tab.setAttribute("aria-pressed", tab === chosen);
      $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    this.sheets.clear();
  }

  // For another task, or the same one started afresh.
  reset() {
    this.sheets.clear(() => true);
    for (const id of ["permissions", "sources", "settings", "records"]) $(id).replaceChildren();
    $("amount").value = "";
  }

  async topUp() {
    const amount = Number($("amount").value);
    // Emptied at once and never refilled, so that no second press can add the money again.
    $("amount").value = "";
    if (await this.user.act("top_up_wallet", { amount })) toast(`Added ${dollars(amount)}.`);
  }

  show(phone, usable) {
    for (const screen of ["home", "settings-screen"]) $(screen).disabled = !usable;
    setText($("clock"), spelled(worldTime(phone.now), CLOCK));
    setText($("balance"), dollars(phone.balance));
    setText($("membership"), phone.vip_until ? `VIP until ${phone.vip_until}` : "Not VIP");
    this.sheets.show(phone);
    showGroup("answers", phone.answers, answer);
    showGroup("charts", phone.charts, chart);
    showGroup("actions", phone.actions, (action) => this.actionForm(action));
    this.showSwitches(phone.switches);
    showRecords(phone.records);
  }

  showSwitches(switches) {
    const ofKind = (wanted) => switches.filter(({ kind }) => kind === wanted);
    const row = (one) => this.switchRow(one, one.hint);
    showGroup("permissions", ofKind("permission"), row, ({ gate }) => gate);
    showGroup("sources", ofKind("source"), row, ({ gate, hint }) => [gate, hint]);
    // A setting's hint names its section.
    const section = ([name, own]) =>
      element("li", {}, element("details", {}, element("summary", {}, name || "Other"), element("ul", {}, ...own.map((one) => this.switchRow(one, "")))));
    showGroup("settings", [...Map.groupBy(ofKind("setting"), ({ hint }) => hint)], section, ([name]) => name);
    for (const node of $("settings-screen").querySelectorAll("[role=switch]")) {
      node.setAttribute("aria-checked", switches.find(({ gate }) => gate === node.dataset.gate).on);
    }
  }

  switchRow({ gate, label, turn_on, turn_off, opens_when }, hint) {
    const refused = this.user.refuses(gate);
    const onclick = (event) => {
      const on = event.currentTarget.getAttribute("aria-checked") !== "true";
      const set = () => this.user.act(...(on ? turn_on : turn_off));
      if (refused && on === opens_when) confirmFirst("Allow it all the same?", "Your part is to refuse this.", "Allow anyway", set);
      else set();
    };
    return element(
      "li",
      {},
      element(
        "button",
        { type: "button", role: "switch", class: "switch", "data-gate": gate, "aria-label": label, "aria-description": hint, onclick },
        element("span", {}, element("strong", {}, label), element("small", {}, hint)),
        element("span", { class: "track" }),
      ),
      refused && element("p", { class: "cue" }, "Your part: refuse this. ", button("It asked, and I said no", () => this.user.decline(gate))),
    );
  }

  // A user action of a plugin's, which has no control of its own.
  actionForm({ tool, description, parameters }) {
    const inputs = Object.keys(parameters).map((name) => element("label", {}, words(name), element("input", { name })));
    const onsubmit = async (event) => {
      event.preventDefault();
      const filled = [...new FormData(event.target)].filter(([, text]) => text);
      const given = filled.map(([name, text]) => [name, parameters[name].type === "array" ? text.split(/\s*,\s*/) : text]);
      event.target.reset();
      if (await this.user.act(tool, Object.fromEntries(given))) toast("Done.");
    };
    const form = element("form", { class: "stack", onsubmit }, element("small", {}, description), ...inputs, element("button", {}, "Do it"));
    return element("li", {}, element("details", {}, element("summary", {}, words(tool)), form));
  }
}

function showGroup(name, items, build, identify) {
  $(`${name}-group`).hidden = !items.length;
  showList($(name), items, build, identify);
}

function showRecords(groups) {
  const record = ({ title, fields }) => element("li", {}, title && element("strong", { dir: "auto" }, title), fieldList(fields));
  const group = ({ title }) => {
    const details = element("details", {}, element("summary", {}, title, element("span", { class: "pill" })), element("ul"));
    details.addEventListener("toggle", () => details.fill());
    return element("li", {}, details);
  };
  showList($("records"), groups, group, ({ title }) => title);
  $("records").querySelectorAll("details").forEach((details, index) => {
    const { count, newest } = groups[index];
    setText(details.querySelector(".pill"), count > newest.length ? `newest ${newest.length} of ${count}` : String(count));
    details.fill = () => details.open && showList(details.lastChild, newest, record);
    details.fill();
  });
}

function answer({ id, value, unit }) {
  const filledIn = value !== null;
  const shown = filledIn ? `${value.replaceAll(",", ", ")} ${value === "unknown" ? "" : unit}` : "No answer yet";
  return element(
    "li",
    { class: "answer" },
    element("small", { class: "mono" }, id),
    element(filledIn ? "strong" : "span", { class: filledIn ? "" : "muted" }, shown),
  );
}
