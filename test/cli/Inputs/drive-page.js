// Appended to an exported page: uses it as a person would, and logs what it shows.

/** @type {string[]} */
const log = [];

/** @param {string} selector */
const all = (selector) => [...globalThis.document.querySelectorAll(selector)];

/**
 * @param {string} label
 * @param {string} selector
 */
function report(label, selector) {
  log.push(`${label}: ${all(selector).map((each) => each.textContent).join(" | ")}`);
}

/**
 * @param {string} key
 * @param {string} target
 */
function press(key, target = "body") {
  all(target)[0].dispatchEvent(new globalThis.KeyboardEvent("keydown", { key, bubbles: true }));
}

report("summary", "#summary");
report("tree", "#tree .row");

all("#search")[0].value = "total = 3";
all("#search")[0].dispatchEvent(new Event("input"));
report("search", "#matches");
press("Enter", "#search");
report("match", "#event");
report("line", ".line.current");
report("stack", "#stack .row");

all(".line.current .chip")[0].click();
report("history", "#history .row");
log.push(`plot: ${all("#plot")[0].hidden ? "hidden" : "shown"}`);

for (const key of ["ArrowRight", "ArrowLeft", "ArrowLeft", "u", "ArrowDown", "End", "ArrowLeft"]) {
  press(key);
  report(key, "#event");
}
report("variables", "#variables .row");
log.push(`injected: ${all("#injected").length}`, `elements: ${all("*").length < 1000 ? "few" : "many"}`);

globalThis.document.documentElement.textContent = `\n${log.join("\n")}\n`;
