// Signing in, keeping the page current, and the controls in its top bar.

import { Refused, request, takeTokenFromLink, token } from "./api.js";
import { showCalls } from "./calls.js";
import { Conversation, STATUSES } from "./conversation.js";
import { $, confirmFirst, element, setText, showList, toast } from "./dom.js";
import { Phone } from "./phone.js";
import { showVerdict } from "./verdict.js";

const POLL_MILLISECONDS = 800;

let wanted = "";
// Until the person picks what to show, the page goes to whichever episode is waiting for them.
let following = true;
let shownId = "";
let latestLook = 0;

const phone = new Phone((tool, given) => send("act", { tool, arguments: given }));
const conversation = new Conversation(send);

async function attempt(path, body) {
  try {
    return await request(path, body);
  } catch (error) {
    toast(error instanceof Refused ? error.message : "The server isn’t answering.", "bad");
  }
}

async function send(action, body) {
  const answer = await attempt(`/${shownId}/${action}`, body);
  await refresh();
  return answer;
}

async function refresh() {
  if (!token.get()) return askForToken("");
  const look = ++latestLook;
  const state = await request(`?id=${encodeURIComponent(wanted)}`).catch((error) => error);
  if (look !== latestLook) return;
  if (!(state instanceof Error)) return show(state);
  if (state.status === 401) return askForToken("That isn’t this server’s token.");
  announce(state instanceof Refused ? state.message : "The server has stopped. If it was a run, its report is in the run’s folder.");
}

function announce(trouble) {
  $("banner").hidden = !trouble;
  setText($("banner"), trouble ?? "");
}

function askForToken(complaint) {
  token.forget();
  if (complaint) setText($("sign-in-error"), complaint);
  if (!$("sign-in").hidden) return;
  for (const id of ["main", "controls", "idle"]) $(id).hidden = true;
  $("sign-in").hidden = false;
  $("token").focus();
}

function show({ id, shown, episodes, has_world, mcp_url, trouble }) {
  shownId = id;
  const engaged = shown?.human && shown.status !== "done";
  if (following) wanted = engaged ? id : "";
  announce(trouble);
  $("sign-in").hidden = true;
  $("controls").hidden = false;
  $("main").hidden = !shown;
  $("idle").hidden = Boolean(id);
  $("pick").hidden = id !== "world";
  $("reset").hidden = id !== "world" || !shown;
  $("score").hidden = !shown?.has_targets;
  showChoices(id, has_world, episodes);
  document.title = `${shown?.status === "waiting" ? "Your turn · " : ""}errandbench console`;
  if (!shown) return;
  phone.show(shown.phone, id === "world" || engaged);
  conversation.show(shown, mcp_url);
  showCalls(shown.calls);
}

function showChoices(id, hasWorld, episodes) {
  const label = ({ id, task, status }) => `${task} · ${id.slice(0, 6)} · ${STATUSES[status]}`;
  const choices = [...(hasWorld ? [["world", "The world file"]] : []), ...episodes.map((one) => [one.id, label(one)])];
  $("watching-label").hidden = choices.length < 2;
  showList($("watching"), choices, ([value, text]) => element("option", { value }, text));
  if ($("watching").value !== id) $("watching").value = id;
}

async function openPicker() {
  const suites = await attempt("/tasks");
  if (!suites) return;
  showList($("task"), Object.entries(suites), ([label, tasks]) =>
    element("optgroup", { label }, ...tasks.map((task) => element("option", {}, task))),
  );
  setText($("picker-error"), "");
  $("picker").showModal();
}

async function startPicked() {
  try {
    await request("/world/start", { task: $("task").value, seed: $("seed").value });
  } catch (error) {
    return setText($("picker-error"), error.message);
  }
  $("picker").close();
  await refresh();
}

function onSubmit(id, handle) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

onSubmit("picker-form", startPicked);
onSubmit("sign-in", () => {
  token.set($("token").value.trim());
  $("token").value = "";
  refresh();
});
$("pick").addEventListener("click", openPicker);
$("reset").addEventListener("click", () =>
  confirmFirst("Reset the world?", "The task starts again, and all that was done in it is lost.", "Reset", () =>
    send("start", {}),
  ),
);
$("score").addEventListener("click", async () => {
  const score = await attempt(`/${shownId}/score`);
  if (score) showVerdict(score);
});
$("watching").addEventListener("change", () => {
  [wanted, following] = [$("watching").value, false];
  refresh();
});
for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
addEventListener("hashchange", takeTokenFromLink);

takeTokenFromLink();
for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}
