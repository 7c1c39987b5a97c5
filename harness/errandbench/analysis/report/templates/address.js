// The page's address, which says what is on screen: #TASK/TRIAL?search=…&status=…&target=…&step=…

function readAddress() {
  const [place, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [, task, trial = "0"] = place.match(/^(.*?)(?:\/(\d+))?$/s);
  // Unlike decodeURIComponent, this doesn't throw on a stray % sign.
  const decoded = new URLSearchParams(`task=${task.replaceAll("&", "%26")}`).get("task");
  return { task: decoded, trial: Number(trial), options: new URLSearchParams(query) };
}

function addressOf(episode, options) {
  const place = episode?.task ? `${encodeURIComponent(episode.task)}/${episode.trial}` : "";
  return `#${place}${options.size ? `?${options}` : ""}`;
}

/** Adds no entry to the browser's history, so that Back goes to the episode before. */
function rewriteAddress(episode, options) {
  history.replaceState(null, "", addressOf(episode, options));
}

function amendAddress(change) {
  const { options } = readAddress();
  change(options);
  rewriteAddress(opened, options);
}

const noteOpenStep = (step) => amendAddress((options) => options.set("step", step));

function noteOpenTarget(id, isOpen) {
  amendAddress((options) => {
    options.delete("step");
    options.delete("target", id);
    if (isOpen) options.append("target", id);
  });
}
