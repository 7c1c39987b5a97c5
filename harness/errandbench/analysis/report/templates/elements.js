"use strict";
// Elements are only ever built from nodes and text, so nothing that an agent wrote can become markup.

const glossary = JSON.parse(document.getElementById("glossary").textContent);
const words = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
// A target that its task didn't name has an id like "added-2".
const targetName = ({ id, details }) =>
  details.title ?? words(id).replace(/^(added|changed|removed)-(?=\d+$)/, "$1 record ").replace(/^order-(?=\d+$)/, "order ");
const gateName = (gate) => glossary.gates[gate] ?? words(gate);
// A setting that filters is open when its switch is off.
const positionOf = (gate, isOpen) => (isOpen !== glossary.filters.includes(gate) ? "on" : "off");
const stayedShut = (gate) => `It needs ${gateName(gate)} to be ${positionOf(gate, true)}, but that was ${positionOf(gate, false)}.`;
const STATUSES = { error: "no verdict", failed: "failed", passed: "passed", unplayed: "not played" };
const statusBadge = (status) => element(`span.badge.${status}`, STATUSES[status]);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `name` is a tag and its classes, as in "p.soft". Children are nodes or text; empty ones are left out. */
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...present(children));
  return made;
}

function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

/** A disclosure whose body is built when it is first opened. `reveal` opens it at once. */
function folded(name, summary, body) {
  const details = element(name, element("summary", summary));
  const fill = () => details.children.length > 1 || details.append(element("div", body()));
  details.addEventListener("toggle", fill);
  details.reveal = () => {
    fill();
    details.open = true;
  };
  return details;
}

function button(name, text, onClick) {
  const made = element(name, text);
  made.addEventListener("click", onClick);
  return made;
}

const LONG = { characters: 1500, lines: 18 };

/** Text in full or, if it is long, its beginning and a button for the rest. */
function longText(name, text) {
  const start = text.slice(0, LONG.characters).split("\n").slice(0, LONG.lines).join("\n");
  if (text.length - start.length < 200) return element(name, text);
  const shown = element(name, `${start}…`);
  const more = button("button.link", `Show all ${counted(text.length, "character")}`, () => {
    shown.textContent = text;
    more.remove();
  });
  return [shown, more];
}

/** Hides all but a list's first few items, behind a button that says how many there are. */
function shorten(list, first) {
  const rest = [...list.children].slice(first);
  // The button would take as much room as it saves.
  if (rest.length <= 2) return;
  const toggle = () => {
    const hide = !rest[0].hidden;
    for (const item of rest) item.hidden = hide;
    more.textContent = hide ? `Show all ${list.children.length}` : `Show the first ${first}`;
  };
  const more = button("button.link", "", toggle);
  list.after(more);
  toggle();
}

/** The names of the things that have ids in the open episode. */
let names = new Map();

/** Each id becomes its name, unless the text has that name already. */
function named(text) {
  return text.replace(/\b[a-z]{2,5}_[a-z0-9]+\b/g, (id) => (text.includes(names.get(id) ?? "") ? id : names.get(id)));
}

function table(headings, rows) {
  const cell = (content, place) => {
    const made = element("td.wraps", content);
    if (place) made.dataset.label = headings[place];
    return made;
  };
  const head = element("thead", element("tr", headings.map((heading) => element("th", heading))));
  return element("table.stacks", head, element("tbody", rows.map((row) => element("tr", row.map(cell)))));
}

function facts(pairs) {
  const given = pairs.filter(([, value]) => present([value]).length);
  return element("dl", given.map(([label, value]) => [element("dt", label), element("dd", value)]));
}

function brief(value, longest = 160) {
  const text = named(typeof value === "string" ? value : JSON.stringify(value));
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}
