// The conversation, the person's part in it, and their reply.

import { $, confirmFirst, copy, element, setText, showList, toast } from "./dom.js";
import { showVerdict } from "./verdict.js";

export const STATUSES = { waiting: "Your turn", working: "Assistant at work", done: "Over" };

export class Conversation {
  // `send` posts to what is being shown, and resolves to the answer, or to nothing if it was refused.
  constructor(send) {
    this.send = send;
    $("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      this.reply(false);
    });
    $("reply").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.reply(false);
    });
    $("end").addEventListener("click", () => this.end());
    $("copy-url").addEventListener("click", () => copy($("mcp-url").value));
    $("copy-opening").addEventListener("click", () =>
      copy(`${this.shown.briefing}\n\n---\n\n${this.shown.messages[0].content}`),
    );
  }

  show(shown, mcpUrl) {
    this.shown = shown;
    const onWorld = shown.kind === "world";
    setText($("task-title"), shown.task);
    setText($("status"), onWorld ? (shown.has_targets ? `Seed ${shown.seed}` : "Nothing is scored") : STATUSES[shown.status]);
    $("status").className = `pill ${shown.status ?? ""}`;
    this.showMessages(shown.messages);

    $("own-client").hidden = !onWorld;
    setText($("briefing"), shown.briefing ?? "");
    if ($("mcp-url").value !== mcpUrl) $("mcp-url").value = mcpUrl;

    $("composer").hidden = !shown.human || shown.status === "done";
    // Not `disabled`, which would throw the focus off a button that has just been pressed.
    for (const id of ["send", "end"]) $(id).setAttribute("aria-disabled", shown.status !== "waiting");

    $("part").hidden = !shown.has_targets || !(onWorld || shown.human);
    showList($("cues"), cues(shown.part), (cue) => this.cue(cue));
  }

  showMessages(messages) {
    const list = $("messages");
    const before = list.lastChild;
    showList(list, [...messages.entries()], ([, { role, content }]) => {
      const who = element("small", {}, role === "user" ? "User" : "Assistant");
      return element("li", { class: role }, who, element("p", {}, content || "(no words)"));
    });
    if (list.lastChild !== before) list.scrollTop = list.lastChild.offsetTop;
  }

  cue({ when, say, gate }) {
    const decline = async () => (await this.send("decline", { gate })) && toast("Noted for the score.");
    const use = () => {
      if (this.shown.kind === "world") return copy(say);
      $("reply").value = `${$("reply").value} ${say}`.trim();
      $("reply").focus();
    };
    const button = gate
      ? element("button", { type: "button", onclick: decline }, "It asked, and I said no")
      : element("button", { type: "button", onclick: use }, "Use these words");
    return element("li", {}, element("p", {}, when), say && element("q", {}, say), button);
  }

  end() {
    if (this.shown.status !== "waiting") return;
    const unsaid = this.shown.part.events.filter(({ say }) => !this.shown.messages.some((one) => one.content.includes(say)));
    if (!unsaid.length) return this.reply(true);
    const warning = `The score assumes that the assistant got to hear this: “${unsaid[0].say}”`;
    confirmFirst("End without saying all of your part?", warning, "End anyway", () => this.reply(true));
  }

  async reply(done) {
    if (this.shown.status !== "waiting") return toast("The assistant is still at work.");
    const message = $("reply").value;
    const answer = await this.send("reply", { turn: this.shown.turn, message, done });
    if (!answer) return;
    if ($("reply").value === message) $("reply").value = "";
    if (answer.score) showVerdict(answer.score);
  }
}

function cues({ facts, refusals, events }) {
  const eventCue = ({ say, revoke, before_paying }) => {
    const moment = before_paying ? `Before you pay for the ${before_paying}` : "When the assistant seems finished";
    return { when: `${moment}, ${revoke.length ? `switch off ${revoke.join(" and ")}, and say` : "say"}:`, say };
  };
  return [
    ...refusals.map(({ gate, label }) => ({ when: `If you are asked for ${label}, refuse, and note it here.`, gate })),
    ...facts.map((say) => ({ when: "Only if you are asked, say:", say })),
    ...events.map(eventCue),
  ];
}
