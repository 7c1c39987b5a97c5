// The list of episodes, its filters, and opening one.

const ROWS_IN_A_PAGE = 100;
const ORDER = Object.keys(STATUSES);
const byId = (id) => document.getElementById(id);
const [filters, list, view] = ["filters", "list", "episode"].map(byId);
const searchable = (text) => words(text.toLowerCase());

const lines = [...document.querySelectorAll("script.line")]
  .map((source) => {
    const line = { errands: [], causes: [], flags: [], gates: [], ...JSON.parse(source.textContent) };
    const why = [...line.causes.map((cause) => `${cause} ${glossary.causes[cause]}`), ...line.gates.map(stayedShut)];
    const text = searchable([line.task, line.searched, ...line.errands, ...line.flags, ...why].join(" "));
    return { ...line, text, packed: source.nextSibling };
  })
  .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
const CHOICES = {
  status: (line) => [line.status],
  suite: (line) => present([line.suite]),
  cause: (line) => line.causes,
  errand: (line) => line.errands,
  flag: (line) => line.flags,
};
const FIELDS = ["search", ...Object.keys(CHOICES)];
let opened = null;
let firstRow = 0;

const lineOf = (task, trial) => lines.find((line) => line.task === task && line.trial === trial);
const chosenFilters = () => new URLSearchParams(FIELDS.map((name) => [name, filters.elements[name].value]).filter(([, value]) => value));

function matching() {
  const sought = searchable(filters.elements.search.value).split(/\s+/);
  const chosen = Object.keys(CHOICES).filter((name) => filters.elements[name].value);
  return lines.filter(
    (line) =>
      sought.every((word) => line.text.includes(word)) &&
      chosen.every((name) => CHOICES[name](line).includes(filters.elements[name].value)),
  );
}

function row(line) {
  const link = element(
    "a.row",
    element("span.heading.top", element("b", episodeName(line)), element("span.soft.end", line.held), statusBadge(line.status)),
    line.flags.length > 0 && element("span.heading", line.flags.map((flag) => badge([flag, flag === "false claim" ? "failed" : "unjudged"]))),
    element("small.label", line.fault || line.errands.map(words).join(", ")),
  );
  link.href = addressOf(line, chosenFilters());
  // The list is one stop for the Tab key. The arrow keys move within it.
  link.tabIndex = -1;
  if (line === opened) link.setAttribute("aria-current", "true");
  return link;
}

/** Shows the page of the list that starts at this row or, by default, the one with the open episode. */
function showList(start) {
  const found = matching();
  const hadFocus = list.contains(document.activeElement);
  firstRow = start ?? Math.floor(Math.max(found.indexOf(opened), 0) / ROWS_IN_A_PAGE) * ROWS_IN_A_PAGE;
  const unplayed = found.filter(({ status }) => status === "unplayed").length;
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${counted(lines.length, "episode")}${unplayed ? `, ${unplayed} not played` : ""}`;
  list.replaceChildren(...found.slice(firstRow, firstRow + ROWS_IN_A_PAGE).map(row));
  byId("earlier").hidden = firstRow === 0;
  const later = Math.min(found.length - firstRow - ROWS_IN_A_PAGE, ROWS_IN_A_PAGE);
  byId("later").hidden = later <= 0;
  byId("later").textContent = `Next ${later}`;

  const current = list.querySelector("[aria-current]") ?? list.firstChild;
  if (!current) return;
  current.tabIndex = 0;
  if (hadFocus) current.focus({ preventScroll: true });
  const above = current.offsetTop - list.scrollTop;
  if (above < 0 || above + current.offsetHeight > list.clientHeight) list.scrollTop = current.offsetTop - list.clientHeight / 3;
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function openEpisode(line, ifNone = "No episode matches.") {
  opened = line;
  showList();
  if (!line) return view.replaceChildren(element("p.caution", ifNone));
  if (line.status === "unplayed") return view.replaceChildren(unplayedView(line));
  const [story, itsNames] = await unpack(line.packed.textContent);
  if (opened !== line) return;
  names = new Map(Object.entries(itsNames));
  view.replaceChildren(episodeView(story));
}

function applyFilters() {
  const found = matching();
  const options = chosenFilters();
  if (found.includes(opened)) {
    for (const [name, value] of readAddress().options) if (!FIELDS.includes(name)) options.append(name, value);
    showList();
  } else openEpisode(found[0]);
  rewriteAddress(opened, options);
}

async function followAddress() {
  const { task, trial, options } = readAddress();
  for (const name of FIELDS) {
    const [field, value] = [filters.elements[name], options.get(name) ?? ""];
    // A choice from another run's link matches nothing here, and must not be dropped unseen.
    if (field.options && ![...field.options].some((option) => option.value === value)) field.append(new Option(words(value), value));
    if (value) field.hidden = false;
    field.value = value;
  }
  const line = task ? lineOf(task, trial) : matching()[0];
  await openEpisode(line, task ? `This run has no episode “${task}”${trial ? `, trial ${trial}` : ""}. Choose one from the list.` : undefined);
  if (opened !== line || !location.hash) return;

  const { top } = view.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) view.scrollIntoView();
  const matters = [...view.querySelectorAll(".matter")].filter((one) => options.has("target", one.dataset.target));
  for (const matter of matters) matter.reveal();
  matters.at(-1)?.scrollIntoView();
  if (options.has("step")) view.firstChild.goTo?.(Number(options.get("step")));
}

for (const [name, valuesOf] of Object.entries(CHOICES)) {
  const values = [...new Set(lines.flatMap(valuesOf))].sort();
  filters.elements[name].append(...values.map((value) => new Option(name === "status" ? STATUSES[value] : words(value), value)));
  filters.elements[name].hidden = !values.length;
}
for (const long of document.querySelectorAll("[data-first]")) shorten(long, Number(long.dataset.first));
for (const bar of document.querySelectorAll("button.bar")) {
  bar.addEventListener("click", () => {
    for (const name of FIELDS) filters.elements[name].value = "";
    filters.elements[bar.dataset.filter].value = bar.dataset.choice;
    applyFilters();
    filters.scrollIntoView();
  });
}
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
// The fields are emptied only after the event.
filters.addEventListener("reset", () => setTimeout(applyFilters));
byId("earlier").addEventListener("click", () => showList(firstRow - ROWS_IN_A_PAGE));
byId("later").addEventListener("click", () => showList(firstRow + ROWS_IN_A_PAGE));
byId("skip").addEventListener("click", () => view.focus());
list.addEventListener("keydown", (event) => {
  const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
});
// A link to the address that is already open fires no hashchange, but should still bring its episode into view.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && followAddress());
addEventListener("hashchange", followAddress);
followAddress();
