// Signing in, keeping the page current, choosing what it shows, and the controls in its top bar.

import { Refused, pause, post, request, takeTokenFromLink, token } from "./api.js";
import { showCalls } from "./calls.js";
import { Conversation, STATUSES } from "./conversation.js";
import { $, confirmFirst, element, ignoreDoubleClicks, setText, showList, toast } from "./dom.js";
import { Phone } from "./phone.js";
import { openPicker, showingErrors } from "./picker.js";
import { User } from "./user.js";
import { showTotals, showVerdict, tally } from "./verdict.js";

const POLL_MILLISECONDS = 700;

// The server's latest answer, and what the page will ask it to show next.
let state = {};
let wanted = "";
let latestRequest = 0;
let actionsUnderWay = 0;
// The moments of episodes that the person has been shown. Any other one comes up by itself.
const seen = new Set();
const moment = ({ id, turn, status }) => `${id} ${turn} ${status}`;

const user = new User(send);
const phone = new Phone(user);
const conversation = new Conversation(user);

const complain = (error, unanswered) => toast(error instanceof Refused ? error.message : unanswered, "bad");

async function change(path, body) {
  const number = ++latestRequest;
  actionsUnderWay++;
  try {
    const answer = await post(path, body);
    if (number === latestRequest) show(answer);
  } finally {
    actionsUnderWay--;
  }
}

async function send(action, body, id = state.id) {
  try {
    await change(`/${id}/${action}`, body);
  } catch (error) {
    complain(error, "The server didn’t answer, so this may or may not have happened. Check before you try again.");
    return false;
  }
  if (action === "reply" && !phone.inUse) phone.sheets.clear();
  return true;
}

async function refresh() {
  if (!token.get()) return askForToken("");
  if (actionsUnderWay) return;
  const number = ++latestRequest;
  const answer = await request(`?${new URLSearchParams({ id: wanted, have: state.version ?? "" })}`).catch((error) => error);
  if (number !== latestRequest) return;
  if (!(answer instanceof Error)) return show(answer);
  if (answer.status === 401) return askForToken("That isn’t this server’s token.");
  announce(answer instanceof Refused ? answer.message : "The server has stopped. If it was a run, its report is in the run’s folder.");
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

function show(answer) {
  const before = state;
  const unchanged = !answer.shown && answer.version && answer.version === before.version;
  state = unchanged ? { ...answer, shown: before.shown } : answer;
  const { id, shown, episodes, trouble } = state;
  wanted = id ?? "";
  announce(trouble);
  showBar(state);
  $("sign-in").hidden = true;
  $("main").hidden = !shown;
  $("idle").hidden = Boolean(id) || Boolean(state.run?.over);
  if (shown && !unchanged) showPanels(state, before);
  if (!before.episodes) greet(episodes);

  const current = episodes.find((one) => one.id === id);
  if (current && !seen.has(moment(current))) {
    seen.add(moment(current));
    if (shown?.verdict) showFinalVerdict();
  }
  moveOn();
}

function showPanels({ id, shown, mcp_url }, before) {
  const callsIn = (view) => view.calls.at(-1)?.number ?? 0;
  const old = before.id === id && before.shown;
  if (!old || old.task !== shown.task || old.seed !== shown.seed || callsIn(shown) < callsIn(old)) {
    user.copied.clear();
    phone.reset();
    conversation.switchTo(id);
  }
  user.shown = shown;
  phone.show(shown.phone, id === "world" || isPlaying(shown));
  conversation.show(shown, mcp_url);
  showCalls(shown.calls);
}

const isPlaying = (shown) => Boolean(shown?.human) && shown.status !== "done";

function greet(episodes) {
  for (const one of episodes) if (one.status === "done" && one.id !== state.id) seen.add(moment(one));
  if (!localStorage.getItem("helped")) showHelp();
}

function showHelp() {
  $("help-world").hidden = !state.has_world;
  $("help-run").hidden = state.has_world;
  $("help").showModal();
}

function showFinalVerdict() {
  showVerdict(state.shown.verdict);
  setText($("verdict-close"), !state.run ? "Close" : state.run.results.length < state.run.total ? "Next task" : "See the totals");
}

// Brings up the next episode that needs the person, but never while they are in the middle of something.
function moveOn() {
  if (document.querySelector("dialog[open]") || isPlaying(state.shown) || phone.inUse) return;
  if (state.run?.over) {
    if (!seen.has("totals")) showTotals(state.run);
    seen.add("totals");
    return;
  }
  const needsPerson = (one) => one.human && (state.run || one.status !== "working") && !seen.has(moment(one));
  const next = state.episodes.find(needsPerson);
  if (next) watch(next.id);
}

function watch(id) {
  wanted = id;
  refresh();
}

function showBar({ id, shown, episodes, has_world, run }) {
  $("controls").hidden = false;
  $("pick").hidden = id !== "world";
  $("reset").hidden = id !== "world" || !shown;
  $("score").hidden = !shown?.has_targets;
  $("show-totals").hidden = !run?.over;
  const place = run && run.earlier + episodes.findIndex((one) => one.id === id) + 1;
  setText($("progress"), run && id ? `Episode ${place} of ${run.total} · ${tally(run)}` : "");
  document.title = `${episodes.some(({ status }) => status === "waiting") ? "Your turn · " : ""}errandbench console`;

  const label = ({ id, task, status }) => `${task}${run ? "" : ` · ${id.slice(0, 6)}`} · ${STATUSES[status]}`;
  const choices = [...(has_world ? [["world", "The world file"]] : []), ...episodes.map((one) => [one.id, label(one)])];
  $("watching-label").hidden = choices.length < 2 || Boolean(run?.over);
  showList($("watching"), choices, ([value, text]) => element("option", { value }, text));
  if ($("watching").value !== id) $("watching").value = id;
}

function askForScore() {
  if (state.shown.verdict) return showFinalVerdict();
  const { id } = state;
  const warning = "It shows what each target expects, so it gives the answers away. Don’t pass them on to the assistant.";
  confirmFirst("Score it as it stands?", warning, "Show the score", async () => {
    try {
      showVerdict(await request(`/${id}/score`));
      setText($("verdict-close"), "Close");
    } catch (error) {
      complain(error, "The server isn’t answering.");
    }
  });
}

function onSubmit(id, handle) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

onSubmit("picker-form", () =>
  showingErrors(async () => {
    await change("/world/start", { task: $("task").value, seed: $("seed").value });
    $("picker").close();
  }),
);
onSubmit("sign-in", () => {
  token.set($("token").value.trim());
  $("token").value = "";
  refresh();
});
$("pick").addEventListener("click", openPicker);
$("reset").addEventListener("click", () =>
  confirmFirst("Reset the world?", "The task starts again, and all that was done in it is lost.", "Reset", () =>
    send("start", {}, "world"),
  ),
);
$("score").addEventListener("click", askForScore);
$("show-help").addEventListener("click", showHelp);
$("show-totals").addEventListener("click", () => showTotals(state.run));
$("watching").addEventListener("change", () => watch($("watching").value));
$("help").addEventListener("close", () => localStorage.setItem("helped", "yes"));
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => state.run && moveOn());
for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
addEventListener("hashchange", takeTokenFromLink);

ignoreDoubleClicks();
takeTokenFromLink();
// A run's server stops once the run is over.
while (!state.run?.over) {
  await refresh();
  await pause(POLL_MILLISECONDS);
}
while (!seen.has("totals")) {
  moveOn();
  await pause(POLL_MILLISECONDS);
}
