// What the page tells of the value that was clicked: its history, who wrote it, or its sources.
/* global byId, element, lastAtOrBefore, List, placeOf, Plot, spans, storesTo, valueAt, wordsOfEvent, writesTo */
/* exported DetailsView */

/**
 * A path, and a store of the call that it is in. For a return, the path is empty.
 * While the page stands at `chosenAt`, it is about that very store.
 * @typedef {{store: TraceEvent, path: string, chosenAt?: TraceEvent}} Subject
 */

/** @typedef {{cause: number, depth: number, key: string}} CauseRow */

class DetailsView {
  /** The sources start with as many whole levels open as fit in this many rows. */
  static FIRST_ROWS = 24;

  /**
   * @param {Trace} trace
   * @param {Order} order
   * @param {Actions} actions
   */
  constructor(trace, order, actions) {
    this.trace = trace;
    this.order = order;
    this.current = trace.events[0];
    /** @type {Subject | undefined} */
    this.subject = undefined;
    this.tab = "history";
    /** @type {TraceCall | undefined} The call whose history is shown. */
    this.call = undefined;
    /** @type {Subject | undefined} What that was chosen for. */
    this.callFor = undefined;
    /** @type {TraceEvent | undefined} The step whose sources are shown, and the source that was visited last. */
    this.step = this.visited = undefined;
    this.allCalls = byId("all-calls", HTMLInputElement);
    this.plot = new Plot(actions);
    /** @type {unknown[]} What the lists were made for. */
    this.key = [];
    /** @type {TraceEvent[]} */
    this.stores = [];
    /** @type {TraceEvent | undefined} The last of `stores` that has happened. */
    this.latest = undefined;
    /** @type {List<TraceEvent>} */
    this.list = new List(byId("history", HTMLElement), {
      render: (store) => this.renderStore(store),
      choose: (store) => actions.goTo(store),
    });

    this.causes = trace.data.causes ?? [];
    /** @type {Set<string>} */
    this.opened = new Set();
    /** @type {List<CauseRow>} */
    this.sources = new List(byId("sources", HTMLElement), {
      render: (row) => this.renderCause(row),
      choose: ({ cause }) => actions.goTo((this.visited = trace.events[this.causes[cause][0]])),
      isOpen: ({ cause, key }) => (this.causes[cause].length > 3 ? this.opened.has(key) : undefined),
      toggle: ({ key }) => {
        if (!this.opened.delete(key)) this.opened.add(key);
        this.sources.show(this.causeRows(this.sources.items[0]), -1);
      },
      depth: ({ depth }) => depth,
    });
  }

  /**
   * A history stays while other functions run, and moves on to another call of its own.
   * @param {TraceCall | undefined} call
   * @param {Subject} subject
   */
  historyCall(call, subject) {
    const { store } = subject;
    if (this.callFor !== subject) [this.call, this.callFor] = [store.call, subject];
    if (this.tab === "history" && !this.allCalls.checked && call?.name === store.call?.name) this.call = call;
    return this.call;
  }

  /**
   * The step that gave the value on screen. It stays while its sources are visited.
   * @param {TraceEvent} current
   * @param {Subject} subject
   */
  stepAt(current, { store, path, chosenAt }) {
    if (!path || current === chosenAt) return store;
    if (current === this.visited && this.key[1] === this.subject) return this.step;
    const own = current.call?.name === store.call?.name ? storesTo(current.call?.events ?? [], path) : [];
    const { writes } = writesTo(this.trace, own[lastAtOrBefore(own, current.index)] ?? store, path);
    return writes[lastAtOrBefore(writes, current.index)];
  }

  /** @param {TraceEvent} current */
  show(current) {
    const { subject, tab } = this;
    this.current = current;
    const call = subject && this.historyCall(current.call, subject);
    this.step = subject && tab === "why" ? this.stepAt(current, subject) : undefined;
    const key = [call, subject, tab, this.allCalls.checked, this.step];
    this.list.scroller.hidden = tab === "why";
    this.sources.scroller.hidden = tab !== "why";
    byId("all-calls-label", HTMLElement).hidden = tab !== "history";
    for (const button of document.querySelectorAll("[data-tab]"))
      button.setAttribute("aria-pressed", String(button.getAttribute("data-tab") === tab));
    if (key.some((part, at) => part !== this.key[at])) {
      [this.key, this.stores, this.sources.items] = [key, [], []];
      this.plot.take([], () => "");
      byId("details-note", HTMLElement).textContent = !subject || !call ? "Click a value."
        : tab === "history" ? this.listHistory(call, subject)
          : tab === "writes" ? this.listWrites(subject) : this.listSources(subject);
    }
    this.plot.show(current);
    const position = lastAtOrBefore(this.stores, current.index);
    this.latest = this.stores[position];
    this.list.show(this.stores, position);
    this.sources.show(this.sources.items, -1);
  }

  /**
   * Each of these three fills its list, and gives the line that goes above it.
   * @param {TraceCall} call
   * @param {Subject} subject
   */
  listHistory(call, { path }) {
    const { trace, allCalls } = this;
    const events = allCalls.checked ? trace.events.filter((event) => event.call?.name === call.name) : call.events;
    this.stores = path ? storesTo(events, path) : events.filter(({ kind }) => kind === "return");
    this.plot.take(this.stores, (store) => valueAt(trace, store, path));
    return `${path || "The result"} in ${call.name}`;
  }

  /** @param {Subject} subject */
  listWrites({ store, path }) {
    if (!path) return "A result is in no memory.";
    const { address, writes } = writesTo(this.trace, store, path);
    this.stores = writes;
    if (!address) return `${path}: the trace has no address for it, so these are its own call's stores`;
    return `${path} ${address}, under any name${this.trace.isExcerpt ? ", within this excerpt" : ""}`;
  }

  /** @param {Subject} subject */
  listSources({ path }) {
    if (!this.trace.data.causes) return "This trace does not say where values came from. Compile with --lstrace-flow.";
    const { step } = this;
    if (!step) return `The page has no store to ${path} before this event.`;
    const cause = this.causes.findIndex(([index]) => index === step.index);
    if (cause < 0) return "The trace does not have this step's sources.";
    const root = { cause, depth: 0, key: "" };
    this.opened.clear();
    for (let [level, rows] = [[root], 1]; level.length > 0; ) {
      const below = level.flatMap((row) => this.sourcesOf(row));
      if ((rows += below.length) > DetailsView.FIRST_ROWS && level[0] !== root) break;
      level.forEach(({ key }) => this.opened.add(key));
      level = below;
    }
    this.sources.items = this.causeRows(root);
    return `Where ${step.path ? `${step.path} = ${step.value}` : "the result"} came from`;
  }

  /** @param {CauseRow} row */
  sourcesOf({ cause, depth, key }) {
    return this.causes[cause].slice(3).map((source) => ({ cause: source, depth: depth + 1, key: `${key}/${source}` }));
  }

  /**
   * @param {CauseRow} row
   * @returns {CauseRow[]}
   */
  causeRows(row) {
    return [row, ...(this.opened.has(row.key) ? this.sourcesOf(row).flatMap((each) => this.causeRows(each)) : [])];
  }

  /** @param {CauseRow} row */
  renderCause({ cause }) {
    const { events, data: { strings } } = this.trace;
    const [index, text, origin] = this.causes[cause];
    const step = events[index];
    return element("div", step === this.current ? "current" : "", ...spans([
      ...(step ? wordsOfEvent(step) : []), ["keyword", origin ? ` ${strings[origin]}` : ""],
      ["faint", step ? ` ${step.call?.name} ${placeOf(step)}` : strings[text]],
    ]));
  }

  /** @param {TraceEvent} store */
  renderStore(store) {
    const { trace, order, stores, subject, tab } = this;
    const path = subject?.path ?? "";
    const part = tab === "history" && store.path !== path ? valueAt(trace, store, path) : undefined;
    const row = element("div", store === this.latest ? "current" : store.index > this.current.index ? "later" : "");
    if (tab === "history") row.append(element("span", "faint", `${store.line}  `));
    row.append(...spans(wordsOfEvent(part === undefined ? store : { ...store, path, value: part, old: "" })));
    if (tab === "history") return row;
    const next = stores[lastAtOrBefore(stores, store.index) + 1];
    const mayBeLater = next && !store.isTimed && next.thread !== store.thread && next.index < order.nextTimed[store.index];
    row.append(...spans([
      ["faint", ` ${store.call?.name} ${placeOf(store)}${trace.threads.length > 1 ? `, thread ${trace.threads[store.thread].id}` : ""}`],
      ["alarm", mayBeLater ? " perhaps after the next" : ""],
    ]));
    return row;
  }
}
