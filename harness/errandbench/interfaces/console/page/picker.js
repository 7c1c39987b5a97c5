// Choosing a task for the world file.

import { request } from "./api.js";
import { $, element, setText, showList } from "./dom.js";

const described = new Map();
let suites;

export async function openPicker() {
  setText($("picker-error"), "");
  $("picker").showModal();
  await showingErrors(async () => {
    suites ??= await request("/tasks");
    const label = (name, { length }) => (length > 1 ? `${name} (${length} tasks)` : name);
    showList($("suite"), Object.entries(suites), ([value, ids]) => element("option", { value }, label(value, ids)));
    await listTasks();
  });
}

export async function showingErrors(work) {
  try {
    await work();
  } catch (error) {
    setText($("picker-error"), error.message);
  }
}

// The server has to generate a task to describe it, so the titles arrive one by one, the chosen task's first.
async function listTasks() {
  const suite = $("suite").value;
  showList($("task"), suites[suite], (value) => element("option", { value }, value));
  $("task").value ||= suites[suite][0];
  await preview();
  for (const option of [...$("task").options]) {
    if (!$("picker").open || $("suite").value !== suite) return;
    await describe(option);
  }
}

async function describe(option) {
  if (!described.has(option.value)) described.set(option.value, await request(`/tasks/${option.value}`));
  setText(option, `${option.value} · ${described.get(option.value).title}`);
  return described.get(option.value);
}

async function preview() {
  const [option] = $("task").selectedOptions;
  const { message } = await describe(option);
  if (option.selected) setText($("preview"), message);
}

$("suite").addEventListener("change", () => showingErrors(listTasks));
$("task").addEventListener("change", () => showingErrors(preview));
