// The stack, the current call's variables, and one variable's history.
/* global byId, element, clickable, describeCall, describeEvent, lastAtOrBefore, LongList, prepareCanvas, themeColor, Trace */
/* exported showStack, showVariables, HistoryView */

/**
 * @param {TraceEvent} current
 * @param {Actions} actions
 */
function showStack(current, actions) {
  const MAX_FRAMES = 100;
  const rows = [];
  /** @type {TraceEvent | undefined} */
  let place = current;
  for (let call = current.call; call && rows.length < MAX_FRAMES; call = call.parent) {
    const target = place;
    rows.push(clickable(element("div", "row", ...describeCall(call)), () => actions.goTo(target)));
    place = Trace.origin(call);
  }
  byId("stack", HTMLElement).replaceChildren(...rows);
}

/**
 * @param {TraceEvent} current
 * @param {string} watched
 * @param {Actions} actions
 */
function showVariables(current, watched, actions) {
  /** @type {Map<string, TraceEvent>} */
  const latest = new Map();
  let lastLoss = -1;
  for (const event of current.call?.events ?? []) {
    if (event.index > current.index) break;
    if (event.variable) latest.set(event.variable, event);
    if (event.kind === "gap" || event.kind === "restate") lastLoss = event.index;
  }
  const rows = [...latest].map(([name, { whole, index }]) => {
    const row = element("div", name === watched ? "row current" : "row",
      element("span", "name", name), element("span", "faint", " = "), element("span", "value", whole),
      element("span", "alarm", index < lastLoss ? " before a gap" : ""));
    return clickable(row, () => actions.watch(name));
  });
  byId("variables", HTMLElement).replaceChildren(...rows);
}

class HistoryView {
  static MARGIN = { left: 58, right: 14, top: 10, bottom: 12 };

  /**
   * @param {Trace} trace
   * @param {Actions} actions
   */
  constructor(trace, actions) {
    this.trace = trace;
    this.actions = actions;
    this.allCalls = byId("all-calls", HTMLInputElement);
    this.plot = byId("plot", HTMLCanvasElement);
    /** @type {LongList<TraceEvent>} */
    this.list = new LongList(byId("history", HTMLElement), (event) => this.renderRow(event));
    /** @type {unknown[]} What `events` was made for. */
    this.subject = [];
    /** @type {TraceEvent[]} */
    this.events = [];
    /** @type {TraceEvent[]} Those that are numbers. */
    this.points = [];
    /** The index of the last of `events` that has happened. */
    this.latest = -1;
    this.plot.addEventListener("click", ({ offsetX }) => {
      const { left, right } = HistoryView.MARGIN;
      const share = (offsetX - left) / (this.plot.clientWidth - left - right);
      actions.goTo(this.points[Math.round(share * (this.points.length - 1))]);
    });
  }

  /**
   * @param {TraceEvent} current
   * @param {string} path
   */
  show({ call, index }, path) {
    const subject = [this.allCalls.checked ? call?.name : call, path];
    if (subject.some((part, at) => part !== this.subject[at])) {
      this.subject = subject;
      this.events = call && path ? this.trace.history(call, path, this.allCalls.checked) : [];
      this.points = this.events.filter((event) => event.path === path && Number.isFinite(Number(event.value))
        && !event.value.startsWith("0x"));
    }
    byId("history-name", HTMLElement).textContent = this.events.length > 0 ? path : "click a variable";
    this.plot.hidden = this.points.length < 2;
    if (!this.plot.hidden) this.drawPlot(lastAtOrBefore(this.points, index));
    const position = lastAtOrBefore(this.events, index);
    this.latest = this.events[position]?.index ?? -1;
    this.list.show(this.events, position);
  }

  /** @param {TraceEvent} event */
  renderRow(event) {
    const row = element("div", "row", element("span", "faint", `${event.line}  `), ...describeEvent(event));
    row.classList.toggle("current", event.index === this.latest);
    row.classList.toggle("later", event.index > this.latest);
    return clickable(row, () => this.actions.goTo(event));
  }

  /** @param {number} marked The point that has the dot, or -1. */
  drawPlot(marked) {
    const { left, right, top, bottom } = HistoryView.MARGIN;
    const [width, height] = [this.plot.clientWidth - left - right, this.plot.clientHeight - top - bottom];
    const values = this.points.map(({ value }) => Number(value));
    const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    /** @type {(at: number) => number} */
    const xOf = (at) => left + (width * at) / (values.length - 1);
    /** @type {(value: number) => number} */
    const yOf = (value) => top + height * (low === high ? 0.5 : (high - value) / (high - low));

    const pen = prepareCanvas(this.plot);
    pen.textAlign = "right";
    for (const bound of [low, high]) {
      pen.fillStyle = themeColor("rule");
      pen.fillRect(left, yOf(bound), width, 1);
      pen.fillStyle = themeColor("faint");
      pen.fillText(String(bound).length > 7 ? bound.toPrecision(3) : String(bound), left - 6, yOf(bound));
    }

    // A variable keeps its value until the next store, so the line has steps. Each column of
    // pixels is one bar, which is quick however many values fall in it.
    pen.fillStyle = themeColor("accent");
    let [from, least, most] = [left, values[0], values[0]];
    values.forEach((value, at) => {
      [least, most] = [Math.min(least, value), Math.max(most, value)];
      const [x, nextX] = [xOf(at), xOf(Math.min(at + 1, values.length - 1))];
      if (nextX - from < 1 && at + 1 < values.length) return;
      pen.fillRect(x - 0.75, yOf(most) - 0.75, 1.5, yOf(least) - yOf(most) + 1.5);
      pen.fillRect(x, yOf(value) - 0.75, nextX - x, 1.5);
      [from, least, most] = [nextX, value, value];
    });
    if (marked < 0) return;
    pen.fillStyle = themeColor("keyword");
    pen.arc(xOf(marked), yOf(values[marked]), 4, 0, 2 * Math.PI);
    pen.fill();
  }
}
