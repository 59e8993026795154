// The stack, and the current call's variables as trees.
/* global byId, element, joinPath, lastAtOrBefore, List, placeOf, placeOfCall, spans, wordsOfCall */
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
 * @property {string} stale As in a VariableState.
 * @property {Words} notes
 */

class VariablesView {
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
    /** @type {List<ValueRow>} */
    this.list = new List(byId("variables", HTMLElement), {
      render: ({ name, path, value, notes }) => element("div", path === this.watched ? "current" : "",
        ...spans([["name", name], ["faint", " = "], ["value", trace.textOf(value)], ...notes])),
      choose: ({ store, path }) => actions.watch(store, path, false),
      isOpen: ({ path, value }) => (value < 0 ? this.opened.has(path) : undefined),
      toggle: ({ path }) => {
        if (!this.opened.delete(path)) this.opened.add(path);
        this.show(this.current, this.watched);
      },
      depth: ({ depth }) => depth,
      wraps: true,
    });
  }

  /** @returns {ValueRow[]} The variables, and then the places by their names. */
  variableRows() {
    const { call, index, line } = this.current;
    const rank = (/** @type {TraceVariable} */ variable) => (variable.line ? "" : variable.name);
    return [...call?.states ?? []]
      .flatMap(([variable, states]) => {
        const position = lastAtOrBefore(states, index);
        return states[position]?.value === undefined ? [] : [{ variable, states, position }];
      })
      .sort((a, b) => rank(a.variable).localeCompare(rank(b.variable), "en", { numeric: true }))
      .map(({ variable, states, position }) => {
        const { value = 0, stale, store } = states[position];
        const versions = () => {
          const all = [value];
          for (let at = position; at > 0 && this.trace.isPartial(all[all.length - 1]); --at) all.push(states[at - 1].value ?? 0);
          return all;
        };
        const { name, lastLine } = variable;
        /** @type {Words} */
        const notes = [
          ["alarm", stale ? " may be out of date" : ""],
          ["faint", lastLine && (line < variable.line || line > lastLine) ? " out of scope" : ""],
        ];
        return { name, path: name, depth: 0, value, versions, store, stale, notes };
      });
  }

  /**
   * @param {ValueRow} row
   * @returns {ValueRow[]}
   */
  withParts(row) {
    if (!this.opened.has(row.path)) return [row];
    const parts = [...this.trace.partsOf(row.versions())];
    if (parts.every(([name]) => /^\[\d+\]$/.test(name))) parts.sort(([a], [b]) => parseInt(a.slice(1)) - parseInt(b.slice(1)));
    return [row, ...parts.flatMap(([step, versions]) => {
      const name = step.replace(/^\./, "");
      const isStale = row.stale === "*" || row.stale.split(" ").includes(name);
      return this.withParts({
        name, path: joinPath(row.path, step), depth: row.depth + 1, value: versions[0], versions: () => versions,
        store: row.store, stale: isStale ? "*" : "", notes: isStale ? row.notes.slice(0, 1) : [],
      });
    })];
  }

  /**
   * @param {TraceEvent} current
   * @param {string} watched
   */
  show(current, watched) {
    [this.current, this.watched] = [current, watched];
    this.list.show(this.variableRows().flatMap((row) => this.withParts(row)), -1);
  }
}
