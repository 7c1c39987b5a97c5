// The days of a long episode, and the message that starts each. Day N is turn N - 1.

const showsDays = (story) => story.layout === "days";

function day(turn, number, marks, body) {
  const refused = turn.steps.filter((step) => step.error).length;
  const shows = turn.steps.some(({ index }) => marks.get(index)?.failed.length || marks.get(index)?.evidence.length);
  const summary = [
    element("b", `Day ${number + 1} `),
    element("span.soft", `${counted(turn.steps.length, "call")}${refused ? `, ${refused} refused` : ""} `),
    shows && element("span.badge.failed", "bears on a failure"),
  ];
  return folded("details.day", summary, body);
}

/** The day's message as data, or null if it isn't a JSON object. */
function parsedDay(text) {
  try {
    const parsed = JSON.parse(text);
    return parsed.constructor === Object ? parsed : null;
  } catch {
    return null;
  }
}

/** Each of the message's parts under its own name, whatever parts the suite gives it. */
function dailyMessage(text) {
  const parsed = parsedDay(text);
  if (!parsed) return null;
  const [lists, single] = [true, false].map((wanted) => Object.entries(parsed).filter(([, value]) => isNested(value) === wanted));
  const part = ([name, value]) => {
    const items = Array.isArray(value) ? value : Object.entries(value).map(([key, own]) => ({ [key]: own }));
    const body = () => element("ul.plain", items.map((item) => element("li", inWords(item))));
    return items.length > 0 && folded("details", `${words(name)} (${items.length})`, body);
  };
  return element(
    "div.message.user.daily",
    element("small", "The day’s message"),
    element("p", inWords(Object.fromEntries(single))),
    lists.map(part),
    folded("details", element("small", "As it was sent"), () => element("pre", text)),
  );
}

const isNested = (value) => typeof value === "object" && value !== null;

function inWords(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!isNested(value)) return named(String(value));
  if (Array.isArray(value)) return value.length ? value.map((item, place) => [place > 0 && ", ", inWords(item)]) : "none";
  // An id says nothing beside the name that it stands for.
  const fields = Object.entries(value).filter(([, own]) => !Object.values(value).includes(names.get(own)));
  return fields.map(([name, own], place) => [place > 0 && "; ", element("span.soft", `${words(name).replace(/ id$/, "")} `), inWords(own)]);
}
