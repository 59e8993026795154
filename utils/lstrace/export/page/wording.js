// Events and calls in words: pieces of text, each with its class in the style sheet.
/* exported wordsOfEvent, wordsOfCall, wordsOfCallRow, placeOf, duration, counted */

/** @typedef {[className: string, text: string][]} Words */

/**
 * @param {TraceEvent} event
 * @returns {Words}
 */
function wordsOfEvent({ kind, path, value, old, note }) {
  if (!path) return [[kind === "gap" ? "alarm" : "keyword", note]];
  return [["name", path], ["faint", old ? ` ${old} → ` : " = "], ["value", value], ["keyword", note && ` ${note}`]];
}

/**
 * @param {TraceCall} call
 * @returns {Words}
 */
function wordsOfCall({ name, events }) {
  /** @type {Words} */
  const given = [];
  for (let at = 0; at < events.length && (at === 0 || events[at].kind === "argument"); ++at) {
    const { kind, path, value } = events[at];
    if (kind === "argument") given.push(["", given.length ? ", " : ""], ["name", path], ["", "="], ["value", value]);
  }
  if (given.length === 0 && events[0]?.kind !== "enter") given.push(["", "…"]);
  return [["function", name], ["", "("], ...given, ["", ")"]];
}

/**
 * With how it ended.
 * @param {TraceCall} call
 */
function wordsOfCallRow(call) {
  const words = wordsOfCall(call);
  const last = call.events.at(-1);
  if (last?.kind === "return" && last.value) words.push(["", " → "], ["value", last.value]);
  if (last?.kind === "unwind") words.push(["alarm", " unwound"]);
  if (call.instance) words.push(["keyword", " coroutine"]);
  return words;
}

/** @param {TraceEvent} event */
function placeOf({ file, line }) {
  return file ? `${file.name.slice(file.name.lastIndexOf("/") + 1)}:${line}` : "";
}

/** @param {number} nanoseconds */
function duration(nanoseconds) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3));
  return `${(nanoseconds / 1000 ** power).toFixed(power ? 1 : 0)} ${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
