// The call tree, which a search replaces by its matches.
/* global byId, element, lastAtOrBefore, List, Search, spans, wordsOfCall, wordsOfCallRow, wordsOfEvent */
/* exported TreeView */

class TreeView {
  /** The tree starts with as many whole levels open as fit in this many rows. */
  static FIRST_ROWS = 60;

  /**
   * @param {Trace} trace
   * @param {Actions} actions
   */
  constructor(trace, actions) {
    this.trace = trace;
    this.actions = actions;
    /** @type {Set<TraceCall>} */
    this.expanded = new Set();
    this.current = trace.events[0];
    this.finder = new Search(trace);
    /** @type {TraceEvent[] | undefined} */
    this.matches = undefined;
    /** @type {List<TraceCall>} */
    this.list = new List(byId("tree", HTMLElement), {
      render: (call) => element("div", call === this.current.call ? "current" : "", ...spans(wordsOfCallRow(call))),
      choose: (call) => actions.goTo(call.first),
      isOpen: (call) => (call.children.length > 0 ? this.expanded.has(call) : undefined),
      toggle: (call) => this.toggle(call),
      depth: (call) => call.depth,
    });
    /** @type {List<TraceEvent>} */
    this.matchList = new List(byId("found", HTMLElement), {
      render: (match) => this.renderMatch(match),
      choose: (match) => actions.goTo(match),
    });
    this.expandFirstLevels();
    this.rows = this.listRows();
  }

  expandFirstLevels() {
    let level = this.trace.roots;
    for (let rows = level.length; level.length > 0; ) {
      const below = level.flatMap((call) => call.children);
      rows += below.length;
      if (rows > TreeView.FIRST_ROWS) return;
      level.forEach((call) => this.expanded.add(call));
      level = below;
    }
  }

  listRows() {
    const rows = [];
    const waiting = [...this.trace.roots].reverse();
    for (let call; (call = waiting.pop()); ) {
      rows.push(call);
      if (this.expanded.has(call))
        for (let at = call.children.length; at--; ) waiting.push(call.children[at]);
    }
    return rows;
  }

  /** @param {TraceEvent} current */
  show(current) {
    const { call } = (this.current = current);
    this.list.scroller.hidden = Boolean(this.matches);
    this.matchList.scroller.hidden = !this.matches;
    const position = this.matches?.indexOf(current) ?? -1;
    const count = this.matches?.length.toLocaleString("en");
    byId("matches", HTMLElement).textContent =
      position >= 0 ? `${(position + 1).toLocaleString("en")} of ${count}` : count ? `${count} found` : "";
    if (this.matches) {
      this.matchList.show(this.matches, position >= 0 ? position : Math.max(0, lastAtOrBefore(this.matches, current.index)));
      return;
    }
    const expandedBefore = this.expanded.size;
    for (let above = call?.parent; above; above = above.parent) this.expanded.add(above);
    if (this.expanded.size !== expandedBefore) this.rows = this.listRows();
    this.list.show(this.rows, call ? this.rows.indexOf(call) : -1);
  }

  /** @param {string} query */
  search(query) {
    this.matches = query.trim() ? this.finder.find(query, this.current) : undefined;
    this.show(this.current);
  }

  /** @param {1 | -1} direction */
  goToMatch(direction) {
    if (this.matches) this.actions.goTo(Search.next(this.matches, this.current, direction));
  }

  /** @param {TraceCall} call */
  toggle(call) {
    if (!this.expanded.delete(call)) this.expanded.add(call);
    this.rows = this.listRows();
    this.list.show(this.rows, -1);
  }

  /** @param {TraceEvent} match */
  renderMatch(match) {
    const { call, kind, line } = match;
    const row = element("div", match === this.current ? "current" : "");
    if (kind === "place") row.append(element("span", "faint", `${line}  `), match.note);
    else if (call?.events[0] === match) row.append(...spans(wordsOfCallRow(call)));
    else row.append(...spans(wordsOfEvent(match)), element("span", "chip", ...spans(call ? wordsOfCall(call) : [])));
    return row;
  }
}
