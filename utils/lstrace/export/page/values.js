// The stack, and the current call's variables as trees.
/* global byId, element, groupBy, joinPath, lastAtOrBefore, List, placeOf, placeOfCall, spans, wordsOfCall */
/* exported StackView, VariablesView */

class StackView {
  static MAX_FRAMES = 100;

  /** @param {Actions} actions */
  constructor(actions) {
    /** @type {List<TraceEvent>} */
    this.list = new List(byId("stack", HTMLElement), {
      render: (place) => element("div", "", ...spans(place.call ? wordsOfCall(place.call) : []),
        element("span", "faint", ` ${placeOf(place)}`)),
      choose: (place) => actions.goTo(place),
      wraps: true,
    });
  }

  /** @param {TraceEvent} current */
  show(current) {
    const places = [];
    for (let place = /** @type {TraceEvent | undefined} */ (current);
      place?.call && places.length < StackView.MAX_FRAMES; place = placeOfCall(place.call))
      places.push(place);
    this.list.show(places, 0);
  }
}

/**
 * A variable, or a part of one.
 * @typedef {object} ValueRow
 * @property {string} name
 * @property {string} path
 * @property {number} depth
 * @property {number} value
 * @property {() => number[]} versions As Trace.partsOf takes them.
 * @property {TraceEvent} store The variable's last.
 * @property {Words} notes
 */

class VariablesView {
  /** Places outside the call's variables are listed from this many of its last events. */
  static RECENT_EVENTS = 256;
  static MAX_PLACES = 16;

  /**
   * @param {Trace} trace
   * @param {Actions} actions
   */
  constructor(trace, actions) {
    this.trace = trace;
    this.current = trace.events[0];
    this.watched = "";
    /** @type {Set<string>} The paths that are open, in whichever call. */
    this.opened = new Set();
    /** @type {Map<TraceCall | undefined, Map<TraceVariable | "losses", TraceEvent[]>>} */
    this.byVariable = new Map();
    /** @type {List<ValueRow>} */
    this.list = new List(byId("variables", HTMLElement), {
      render: ({ name, path, value, notes }) => element("div", path === this.watched ? "current" : "",
        ...spans([["name", name], ["faint", " = "], ["value", trace.textOf(value)], ...notes])),
      choose: ({ store, path }) => actions.watch(store, path),
      isOpen: ({ path, value }) => (value < 0 ? this.opened.has(path) : undefined),
      toggle: ({ path }) => {
        if (!this.opened.delete(path)) this.opened.add(path);
        this.show(this.current, this.watched);
      },
      depth: ({ depth }) => depth,
      wraps: true,
    });
    // A gap names only the innermost call.
    this.gaps = groupBy(trace.events, ({ kind, thread }) => (kind === "gap" ? thread : undefined));
  }

  /** @returns {ValueRow[]} */
  variableRows() {
    const { call, index, line } = this.current;
    if (!this.byVariable.has(call))
      this.byVariable.set(call, groupBy(call?.events ?? [], ({ kind, variable }) => (kind === "restate" ? "losses" : variable)));
    const groups = this.byVariable.get(call) ?? new Map();
    const lastLoss = Math.max(...[groups.get("losses") ?? [], this.gaps.get(this.current.thread) ?? []]
      .map((losses) => losses[lastAtOrBefore(losses, index)]?.index ?? -1));
    return [...groups].flatMap(([variable, stores]) => {
      const position = lastAtOrBefore(stores, index);
      if (variable === "losses" || position < 0) return [];
      const { name, lastLine } = variable;
      const store = stores[position];
      const versions = () => {
        const all = [store.whole];
        for (let at = position; at > 0 && this.trace.isPartial(stores[at].whole); --at) all.push(stores[at - 1].whole);
        return all;
      };
      /** @type {Words} */
      const notes = [
        ["alarm", store.index < lastLoss ? " before a gap" : ""],
        ["faint", variable.isLocal && lastLine && (line < variable.line || line > lastLine) ? " out of scope" : ""],
        ["faint", variable.isLocal ? "" : " as last stored here"],
      ];
      return [{ name, path: name, depth: 0, value: store.whole, versions, store, notes }];
    });
  }

  /** @returns {ValueRow[]} */
  placeRows() {
    const events = this.current.call?.events ?? [];
    const end = lastAtOrBefore(events, this.current.index) + 1;
    /** @type {Map<string, TraceEvent>} */
    const latest = new Map();
    for (const event of events.slice(Math.max(0, end - VariablesView.RECENT_EVENTS), end)) {
      latest.delete(event.path);
      if (event.path && !event.variable) latest.set(event.path, event);
    }
    return [...latest].slice(-VariablesView.MAX_PLACES).sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .map(([path, store]) => ({
        name: path, path, depth: 0, value: store.held, versions: () => [store.held], store,
        notes: [["faint", " as last stored here"]],
      }));
  }

  /**
   * @param {ValueRow} row
   * @returns {ValueRow[]}
   */
  withParts(row) {
    if (!this.opened.has(row.path)) return [row];
    const parts = [...this.trace.partsOf(row.versions())];
    if (parts.every(([name]) => /^\[\d+\]$/.test(name))) parts.sort(([a], [b]) => parseInt(a.slice(1)) - parseInt(b.slice(1)));
    return [row, ...parts.flatMap(([name, versions]) => this.withParts({
      name: name.replace(/^\./, ""), path: joinPath(row.path, name), depth: row.depth + 1, value: versions[0],
      versions: () => versions, store: row.store, notes: [],
    }))];
  }

  /**
   * @param {TraceEvent} current
   * @param {string} watched
   */
  show(current, watched) {
    [this.current, this.watched] = [current, watched];
    this.list.show([...this.variableRows(), ...this.placeRows()].flatMap((row) => this.withParts(row)), -1);
  }
}
