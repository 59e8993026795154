// The source around the current event, with each line's latest values.
/* global byId, element, clickable, describeEvent, lastAtOrBefore */
/* exported SourceView */

class SourceView {
  /** Lines are shown this far to either side of the current one. */
  static REACH = 150;
  static CHIPS_PER_LINE = 6;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.pane = byId("source", HTMLElement);
  }

  /**
   * For each line that the call has run so far, its last event of each path or kind.
   * @param {TraceEvent} current
   */
  static latestByLine(current) {
    /** @type {Map<number, Map<string, TraceEvent>>} */
    const lines = new Map();
    const events = current.call?.events ?? [];
    for (let at = lastAtOrBefore(events, current.index); at >= 0; --at) {
      const event = events[at];
      if (event.file !== current.file) continue;
      const latest = lines.get(event.line) ?? new Map();
      const key = event.path || event.kind;
      if (latest.size < SourceView.CHIPS_PER_LINE && !latest.has(key))
        lines.set(event.line, latest.set(key, event));
    }
    return lines;
  }

  /** @param {TraceEvent} current */
  show(current) {
    const { file, line } = current;
    if (!file) {
      this.pane.replaceChildren(element("div", "notice", current.note));
      return;
    }
    const latest = SourceView.latestByLine(current);
    const rows = [];
    if (file.lines.length === 0) rows.push(element("div", "notice", `${file.name} was not found.`));
    if (file.isNewer) rows.push(element("div", "notice", `${file.name} is newer than the trace.`));
    for (let number = Math.max(0, line - SourceView.REACH); number <= line + SourceView.REACH; ++number) {
      const events = [...(latest.get(number)?.values() ?? [])].reverse();
      const text = file.lines[number - 1];
      if (text !== undefined || events.length > 0)
        rows.push(this.renderLine(number, text ?? "", events, current));
    }
    this.pane.replaceChildren(...rows);
    this.reveal(this.pane.querySelector(".line.current"));
  }

  /** @param {HTMLElement | null} line */
  reveal(line) {
    const { scrollTop, clientHeight } = this.pane;
    const margin = clientHeight / 6;
    if (line && (line.offsetTop < scrollTop + margin || line.offsetTop > scrollTop + clientHeight - margin))
      this.pane.scrollTop = line.offsetTop - clientHeight / 2;
  }

  /**
   * @param {number} number
   * @param {string} text
   * @param {TraceEvent[]} events
   * @param {TraceEvent} current
   */
  renderLine(number, text, events, current) {
    const row = element("div", "line", element("span", "number", String(number)), text);
    row.classList.toggle("current", number === current.line);
    if (events.length === 0) return row;
    row.classList.add("ran");
    for (const event of events.filter(({ kind }) => kind !== "enter")) {
      const chip = element("span", event === current ? "chip current" : "chip", ...describeEvent(event));
      row.append(event.path ? clickable(chip, () => this.actions.watch(event.path)) : chip);
    }
    return clickable(row, () => this.actions.goTo(events.at(-1)));
  }
}
