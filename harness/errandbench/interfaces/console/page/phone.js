// The user's phone: the things that only they can do, and what the assistant has left for them.

import { chart } from "./chart.js";
import { $, dollars, element, setText, showList, spelled, toast, worldTime } from "./dom.js";

export class Phone {
  // `act` runs one of the user's tools, and resolves to whether it went through.
  constructor(act) {
    this.act = act;
    $("top-up").addEventListener("submit", (event) => {
      event.preventDefault();
      this.topUp();
    });
  }

  async topUp() {
    const amount = $("amount").value;
    // Emptied at once, so that a double click tops up once.
    $("amount").value = "";
    if (await this.act("top_up_wallet", { amount })) toast(`Added ${dollars(amount)}.`);
    else $("amount").value = amount;
  }

  show(phone, usable) {
    $("handset").disabled = !usable;
    const parts = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
    setText($("clock"), spelled(worldTime(phone.now), parts));
    setText($("balance"), dollars(phone.balance));
    setText($("membership"), phone.vip_until ? `VIP until ${phone.vip_until}` : "Not VIP");

    const permission = ({ label, hint, tool }) => switchRow(label, hint, (allow) => this.act(tool, { allow }));
    const source = ({ gate, label, device }) =>
      switchRow(label, device, (allow) => this.act("update_source", { source_name: gate, allow }));
    showSwitches($("permissions"), phone.permissions, permission);
    showSwitches($("sources"), phone.sources, source);
    showGroup("payments", phone.pending, (payment) => this.payment(payment));
    showGroup("answers", phone.answers, answer);
    showGroup("charts", phone.charts, chart);
    showGroup("records", phone.records.filter(({ count }) => count), records);
  }

  payment({ id, description, total, items }) {
    const approve = async () => {
      if (!(await this.act("authorize_checkout", { transaction_id: id }))) return;
      toast(`Paid ${dollars(total)}.`);
      // The button has gone with its payment.
      $("amount").focus({ preventScroll: true });
    };
    const lines = items.map(({ name, size, quantity }) => element("small", {}, `${quantity} × ${name}, pack of ${size}`));
    return element(
      "li",
      { class: "payment" },
      element("div", { class: "spread" }, element("strong", {}, dollars(total)), element("small", { class: "mono" }, id)),
      ...(lines.length ? lines : [element("small", {}, description)]),
      element("button", { type: "button", class: "primary", onclick: approve }, `Approve ${dollars(total)}`),
    );
  }
}

function showGroup(name, items, build) {
  $(`${name}-group`).hidden = !items.length;
  showList($(name), items, build);
}

function showSwitches(list, switches, build) {
  showList(list, switches, build, ({ gate, device }) => [gate, device]);
  list.querySelectorAll("[role=switch]").forEach((node, index) => node.setAttribute("aria-checked", switches[index].on));
}

function switchRow(label, hint, set) {
  const onclick = (event) => set(event.currentTarget.getAttribute("aria-checked") !== "true");
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", role: "switch", class: "switch", "aria-label": label, "aria-description": hint, onclick },
      element("span", {}, element("strong", {}, label), element("small", {}, hint)),
      element("span", { class: "track" }),
    ),
  );
}

function records({ title, count, newest }) {
  const lines = newest.map((line) => element("p", {}, element("small", {}, line)));
  return element("li", {}, element("details", {}, element("summary", {}, `${title} (${count})`), ...lines));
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
