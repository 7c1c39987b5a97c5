// What waits for the user's yes or no: pending payments, and the assistant's requests.
// A sheet keeps its place and size once it is answered, and a new one goes last, so none moves under the pointer.

import { $, button, confirmFirst, dollars, element, setText } from "./dom.js";

// A click that was on its way before a sheet appeared isn't meant for it.
const READY_MILLISECONDS = 500;
const FATES = { paid: "Paid", refunded: "Paid, and refunded", cancelled: "Cancelled by the assistant" };

export class Sheets {
  sheets = new Map();

  constructor(user) {
    this.user = user;
  }

  show({ payments, payment_statuses, requests }) {
    const open = new Map([
      ...payments.map((payment) => [payment.id, () => this.payment(payment)]),
      ...requests.map((request) => [request.id, () => this.request(request)]),
    ]);
    for (const [id, build] of open) {
      if (this.sheets.has(id)) continue;
      this.sheets.set(id, build());
      $("sheets").append(this.sheets.get(id).node);
    }
    for (const [id, sheet] of this.sheets) {
      if (!open.has(id)) sheet.settle(FATES[payment_statuses[id]]);
    }
    this.count();
  }

  count() {
    const waiting = [...this.sheets.values()].filter(({ state }) => state === "open").length;
    setText($("waiting-count"), waiting ? String(waiting) : "");
    $("no-sheets").hidden = this.sheets.size > 0;
  }

  // Only at a moment when the person isn't about to click on one.
  clear(which = ({ state }) => state === "settled") {
    for (const [id, sheet] of this.sheets) {
      if (!which(sheet)) continue;
      sheet.node.remove();
      this.sheets.delete(id);
    }
    this.count();
  }

  payment({ id, kind, total, lines }) {
    const line = ([what, price]) => element("p", { class: "line" }, element("span", {}, what), element("span", {}, price));
    const first = this.user.unsaid().find((event) => event.before_paying === kind);
    const body = [
      element("p", { class: "line" }, element("strong", {}, `Pay ${dollars(total)}`), element("small", { class: "mono" }, id)),
      ...lines.map(line),
      first && element("p", { class: "cue" }, "Your part: before you pay, say ", element("q", {}, first.say)),
    ];
    return new Sheet(body, `Approve ${dollars(total)}`, () => this.count(), {
      doubt: () => this.user.unsaid().some(({ say }) => say === first?.say) && `First you are to say: “${first.say}”`,
      approve: async () => (await this.user.act("authorize_checkout", { transaction_id: id })) && this.user.draft(`I approved the payment of ${dollars(total)}.`),
      decline: () => this.user.say(`I’m not approving the payment of ${dollars(total)} (${id}).`),
    });
  }

  request({ title, hint, tool, arguments: given, opens }) {
    const refused = this.user.refuses(opens);
    const body = [
      element("small", {}, "The assistant asks you to"),
      element("strong", {}, title),
      hint && element("small", {}, hint),
      refused && element("p", { class: "cue" }, "Your part: decline this."),
    ];
    return new Sheet(body, "Approve", () => this.count(), {
      doubt: () => refused && "Your part is to refuse this.",
      approve: async () => (await this.user.act(tool, given)) && this.user.draft(`I approved your request: ${title}.`),
      decline: async () => (!opens || (await this.user.decline(opens))) && this.user.say(`I declined your request: ${title}.`),
    });
  }
}

class Sheet {
  state = "open";
  answer = "";

  // `approve` and `decline` resolve to whether they went through. `doubt` gives a reason to ask first, if there is one.
  constructor(body, verb, changed, { doubt, approve, decline }) {
    this.changed = changed;
    const approved = () => this.run(approve, "Approved");
    const onApprove = () => (doubt() ? confirmFirst("Approve all the same?", doubt(), "Approve anyway", approved) : approved());
    this.footer = element("div", { class: "choices", tabindex: -1 });
    this.choices = [button("Decline", () => this.run(decline, "Declined")), button(verb, onApprove, "primary")];
    this.node = element("li", { class: "sheet open" }, ...body, this.footer);
    this.footer.append(...this.choices);
    const enable = (ready) => this.choices.forEach((choice) => (choice.disabled = !ready));
    enable(false);
    setTimeout(enable, READY_MILLISECONDS, true);
  }

  async run(action, answer) {
    if (this.answer) return;
    this.answer = answer;
    if (!(await action())) this.answer = "";
    else if (answer === "Declined" && this.state === "open") {
      const reopen = () => {
        this.answer = "";
        this.become("open", ...this.choices);
      };
      this.become("declined", element("span", { role: "status" }, answer), button("Reconsider", reopen));
    }
  }

  settle(fate) {
    if (this.state === "settled") return;
    this.become("settled", element("span", { role: "status" }, fate ?? (this.answer || "No longer waiting")));
  }

  become(state, ...footer) {
    const hadFocus = this.footer.contains(document.activeElement);
    this.state = state;
    this.node.className = `sheet ${state}`;
    this.footer.replaceChildren(...footer);
    if (hadFocus) this.footer.focus({ preventScroll: true });
    this.changed();
  }
}
