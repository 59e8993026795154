// The source around the current event, with each line's latest values.
/* global byId, element, clickable, groupBy, lastAtOrBefore, spans, wordsOfEvent */
/* exported SourceView */

class SourceView {
  /** Lines are shown this far to either side of the current one. */
  static REACH = 150;
  static CHIPS_PER_LINE = 6;
  /** How many of a line's last events are looked at. */
  static EVENTS_PER_LINE = 64;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.pane = byId("source", HTMLElement);
    /** @type {Map<TraceCall | undefined, Map<number, TraceEvent[]>>} */
    this.byLine = new Map();
  }

  /**
   * Of the call's events at that line so far, the last of each path or kind.
   * @param {TraceEvent} current
   * @param {number} line
   */
  latestAt({ call, file, index }, line) {
    if (!this.byLine.has(call)) this.byLine.set(call, groupBy(call?.events ?? [], (event) => event.line));
    const events = this.byLine.get(call)?.get(line) ?? [];
    const end = lastAtOrBefore(events, index) + 1;
    /** @type {Map<string, TraceEvent>} */
    const latest = new Map();
    for (const event of events.slice(Math.max(0, end - SourceView.EVENTS_PER_LINE), end).reverse()) {
      const key = event.path || event.kind;
      if (event.file === file && !latest.has(key)) latest.set(key, event);
    }
    return [...latest.values()].slice(0, SourceView.CHIPS_PER_LINE).reverse();
  }

  /** @param {TraceEvent} current */
  show(current) {
    const { file, line } = current;
    if (!file) {
      this.pane.replaceChildren(element("div", "notice", current.note));
      return;
    }
    const rows = [];
    if (file.lines.length === 0) rows.push(element("div", "notice", `${file.name} was not found.`));
    if (file.isNewer) rows.push(element("div", "notice", `${file.name} has changed since it was compiled.`));
    for (let number = Math.max(0, line - SourceView.REACH); number <= line + SourceView.REACH; ++number) {
      const events = this.latestAt(current, number);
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
    const row = element("div", "line", element("span", "number", String(number)));
    const body = row.appendChild(element("span", "", text));
    row.classList.toggle("current", number === current.line);
    if (events.length === 0) return row;
    row.classList.add("ran");
    for (const event of events.filter(({ kind }) => kind !== "enter")) {
      const chip = element("span", event === current ? "chip current" : "chip", ...spans(wordsOfEvent(event)));
      body.append(event.value ? clickable(chip, () => this.actions.watch(event, event.path, true)) : chip);
    }
    return clickable(row, () => this.actions.goTo(events.at(-1)));
  }
}
