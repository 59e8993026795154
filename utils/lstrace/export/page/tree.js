// The call tree, which a search replaces by its matches.
/* global byId, element, clickable, describeCall, describeEvent, LongList */
/* exported TreeView */

class TreeView {
  static MAX_INDENT = 16;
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
    /** @type {TraceCall | undefined} */
    this.current = undefined;
    /** @type {Map<TraceCall, TraceEvent> | undefined} */
    this.matches = undefined;
    /** @type {LongList<TraceCall>} */
    this.list = new LongList(byId("tree", HTMLElement), (call) => this.renderRow(call));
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
    if (this.matches) return [...this.matches.keys()];
    const rows = [];
    const waiting = [...this.trace.roots].reverse();
    for (let call; (call = waiting.pop()); ) {
      rows.push(call);
      if (this.expanded.has(call))
        for (let at = call.children.length; at--; ) waiting.push(call.children[at]);
    }
    return rows;
  }

  /** @param {TraceEvent} event */
  show({ call }) {
    this.current = call;
    const expandedBefore = this.expanded.size;
    for (let above = call?.parent; above; above = above.parent) this.expanded.add(above);
    if (this.expanded.size !== expandedBefore) this.rows = this.listRows();
    this.list.show(this.rows, call ? this.rows.indexOf(call) : -1);
  }

  /** @param {string} query */
  search(query) {
    const found = query.trim() ? this.trace.search(query) : undefined;
    this.matches = found && new Map(found.flatMap((event) => (event.call ? [[event.call, event]] : [])));
    byId("matches", HTMLElement).textContent = found ? `${found.length.toLocaleString("en")} found` : "";
    this.rows = this.listRows();
    this.list.show(this.rows, found || !this.current ? 0 : this.rows.indexOf(this.current));
  }

  goToNextMatch() {
    const position = this.current ? this.rows.indexOf(this.current) : -1;
    this.actions.goTo(this.matches?.get(this.rows[(position + 1) % this.rows.length]));
  }

  /** @param {TraceCall} call */
  toggle(call) {
    if (!this.expanded.delete(call)) this.expanded.add(call);
    this.rows = this.listRows();
    this.list.show(this.rows, -1);
  }

  /** @param {TraceCall} call */
  renderRow(call) {
    const row = element("div", call === this.current ? "row current" : "row", ...describeCall(call));
    row.role = "treeitem";
    const last = call.events.at(-1);
    if (last?.kind === "return" && last.value) row.append(" → ", element("span", "value", last.value));
    if (last?.kind === "unwind") row.append(element("span", "alarm", " unwound"));
    if (call.instance) row.append(element("span", "keyword", " coroutine"));

    const match = this.matches?.get(call);
    clickable(row, () => this.actions.goTo(match ?? call.first));
    if (!match) {
      row.prepend(this.renderTwisty(call));
      row.style.paddingLeft = `${8 + 14 * Math.min(call.depth, TreeView.MAX_INDENT)}px`;
    } else if (match.kind === "store") {
      row.append(element("span", "chip", ...describeEvent(match)));
    }
    return row;
  }

  /** @param {TraceCall} call */
  renderTwisty(call) {
    if (call.children.length === 0) return element("span", "twisty");
    const twisty = element("span", "twisty", this.expanded.has(call) ? "▾" : "▸");
    twisty.title = `${call.children.length.toLocaleString("en")} calls`;
    return clickable(twisty, () => this.toggle(call));
  }
}
