// Building the page. Strings only ever become text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

// Rewriting the same text would drop the reader's selection, and make a live region speak again.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const identities = new WeakMap();

// Nodes of items that are still there are left alone, so they keep their focus and stay open.
export function showList(list, items, build, identify = (item) => item) {
  const wanted = new Map(items.map((item) => [JSON.stringify(identify(item)), item]));
  const kept = new Map();
  for (const node of [...list.children]) {
    if (wanted.has(identities.get(node))) kept.set(identities.get(node), node);
    else node.remove();
  }
  let next = list.firstChild;
  for (const [identity, item] of wanted) {
    const node = kept.get(identity) ?? build(item);
    identities.set(node, identity);
    if (node === next) next = next.nextSibling;
    else list.insertBefore(node, next);
  }
}

let toastTimer;

export function toast(text, tone = "") {
  $("toast").textContent = text;
  $("toast").className = `toast shown ${tone}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").classList.remove("shown"), 5000);
}

export async function copy(text, notice = "Copied.") {
  try {
    await navigator.clipboard.writeText(text);
    toast(notice);
  } catch {
    toast("The browser won’t copy from this address. Select the text and copy it yourself.", "bad");
  }
}

export function confirmFirst(title, text, verb, proceed) {
  setText($("question-title"), title);
  setText($("question-text"), text);
  setText($("agree"), verb);
  $("agree").onclick = () => {
    $("question").close();
    proceed();
  };
  $("question").showModal();
}

const DOUBLE_CLICK = { milliseconds: 500, pixels: 6 };

// The first click may bring another button under the pointer, so the second must not count, whatever it lands on.
export function ignoreDoubleClicks() {
  let last = { time: -Infinity };
  const guard = (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || !event.target.closest("button")) return;
    const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_CLICK.pixels;
    if (near && event.timeStamp - last.time < DOUBLE_CLICK.milliseconds) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { time: event.timeStamp, x: event.clientX, y: event.clientY };
  };
  addEventListener("click", guard, true);
}

export const button = (text, onclick, kind = "") => element("button", { type: "button", class: kind, onclick }, text);

// A disclosure whose body is built when it is first opened.
export function folded(summary, body) {
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => details.append(...body().filter(Boolean)), { once: true });
  return details;
}

// Each field is a label and its text or, if it has changed, a label and its text before and after.
export function fieldList(fields) {
  const lines = (text) => (text.includes("\n") ? text.split("\n").map((line) => element("span", { class: "item" }, line)) : [text]);
  const pair = ([label, ...texts]) => [element("dt", {}, label), element("dd", { dir: "auto" }, ...lines(texts.join(" → ")))];
  return element("dl", { class: "fields" }, ...fields.flatMap(pair));
}

export const words = (name) => name.replaceAll("_", " ");

export const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }).format;

// The world's times have no zone. Reading and showing them as UTC keeps the browser's own zone out of it.
export const worldTime = (stamp) => new Date(`${stamp}Z`);

export const spelled = (time, parts) => time.toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
