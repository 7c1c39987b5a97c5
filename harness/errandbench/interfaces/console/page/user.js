// What the person does as the user of the world or episode on screen, and what their part asks of them.

import { $, copy, toast } from "./dom.js";

export class User {
  // `send` posts an action on what is being shown, and resolves to whether it went through.
  constructor(send) {
    this.send = send;
    this.copied = new Set();
  }

  act(tool, given) {
    return this.send("act", { tool, arguments: given });
  }

  async decline(gate) {
    const noted = await this.send("decline", { gate });
    if (noted) toast("Noted for the score.");
    return noted;
  }

  // Puts words in the reply. On a world file the conversation is in another program, so they are copied instead.
  say(text) {
    if (this.shown.kind !== "world") return this.draft(text);
    this.copied.add(text);
    copy(text, "Copied. Paste it into your chat with the assistant.");
    return true;
  }

  // For words that only save typing, and aren't worth the clipboard.
  draft(text) {
    if (this.shown.kind !== "world") $("reply").value = `${$("reply").value} ${text}`.trim();
    return true;
  }

  refuses(gate) {
    return this.shown.part.refusals.some((refusal) => refusal.gate === gate);
  }

  // What the part has the user come out with, and they have yet to say.
  unsaid() {
    const { part, messages } = this.shown;
    const said = (say) => this.copied.has(say) || messages.some(({ role, content }) => role === "user" && content.includes(say));
    return part.events.filter(({ say }) => !said(say));
  }
}
