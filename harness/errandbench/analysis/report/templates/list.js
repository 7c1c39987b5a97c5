// The list of episodes, its filters, and opening one. The address's fragment names the open episode.

const ROWS_AT_A_TIME = 100;
const ORDER = ["error", "failed", "passed"];
const filters = document.getElementById("filters");
const view = document.getElementById("episode");

const lines = [...document.querySelectorAll("script.line")]
  .map((source) => {
    const line = JSON.parse(source.textContent);
    const text = words([line.task, ...line.errands, line.faults].join(" ").toLowerCase());
    return { ...line, text, fragment: `#${encodeURIComponent(line.task)}/${line.trial}`, packed: source.nextSibling };
  })
  .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
const CHOICES = {
  status: (line) => [line.status],
  suite: (line) => [line.suite],
  cause: (line) => line.causes,
  errand: (line) => line.errands,
};
let opened = null;
let rows = ROWS_AT_A_TIME;

function matching() {
  const sought = words(filters.elements.search.value.toLowerCase()).split(/\s+/);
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
    element(
      "span.heading",
      element("b", episodeName(line)),
      element("span.soft.end", line.held),
      element(`span.badge.${line.status}`, line.status),
    ),
    element("small.label", line.faults || line.errands.map(words).join(", ")),
  );
  link.href = line.fragment;
  if (line === opened) link.setAttribute("aria-current", "true");
  return link;
}

function showList() {
  const found = matching();
  document.getElementById("count").textContent = `${found.length.toLocaleString("en")} of ${counted(lines.length, "episode")}`;
  document.getElementById("list").replaceChildren(...found.slice(0, rows).map(row));
  document.getElementById("more").hidden = found.length <= rows;
}

function applyFilters() {
  rows = ROWS_AT_A_TIME;
  showList();
  const found = matching();
  if (!found.includes(opened)) openEpisode(found[0]);
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function openEpisode(line) {
  opened = line;
  for (const link of document.querySelectorAll("a.row")) {
    if (link.getAttribute("href") === line?.fragment) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  if (!line) return view.replaceChildren(element("p.soft", lines.length ? "No episode matches." : "No episode has finished."));
  const story = await unpack(line.packed.textContent);
  if (opened === line) view.replaceChildren(...present(episodeView(story)));
}

async function followAddress() {
  const line = lines.find(({ fragment }) => fragment === location.hash);
  await openEpisode(line ?? matching()[0]);
  const { top } = view.getBoundingClientRect();
  if (line && (top < 0 || top > innerHeight / 2)) view.scrollIntoView();
}

for (const [name, valuesOf] of Object.entries(CHOICES)) {
  const values = [...new Set(lines.flatMap(valuesOf))].sort();
  filters.elements[name].append(...values.map((value) => new Option(words(value), value)));
}
for (const bar of document.querySelectorAll("button.bar")) {
  bar.addEventListener("click", () => {
    for (const name of ["search", ...Object.keys(CHOICES)]) filters.elements[name].value = "";
    filters.elements[bar.dataset.filter].value = bar.dataset.choice;
    applyFilters();
    filters.scrollIntoView();
  });
}
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
// The fields are emptied only after the event.
filters.addEventListener("reset", () => setTimeout(applyFilters));
document.getElementById("more").addEventListener("click", () => {
  rows += ROWS_AT_A_TIME;
  showList();
});
// A filter may have opened another episode since, and then a click on this one's row changes no address.
document.getElementById("list").addEventListener("click", (event) => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) followAddress();
});
addEventListener("hashchange", followAddress);
showList();
followAddress();
