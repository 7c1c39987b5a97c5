"use strict";
// Elements are only ever built from nodes and text, so nothing that an agent wrote can become markup.

const glossary = JSON.parse(document.getElementById("glossary").textContent);
const words = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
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

function facts(pairs) {
  const given = pairs.filter(([, value]) => present([value]).length);
  return element("dl", given.map(([label, value]) => [element("dt", label), element("dd", value)]));
}

function brief(value, longest = 160) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}
