// Holds the current event, and ties the keys and the views to it.
/* global Address, byId, counted, DetailsView, duration, element, LanesView, makeResizable, Order, placeOf, placeOfCall,
   SourceView, spans, StackView, Trace, TreeView, VariablesView, wordsOfEvent */

class Viewer {
  /** @param {Trace} trace It has at least one event. */
  constructor(trace) {
    this.trace = trace;
    this.order = new Order(trace);
    this.current = trace.events.find(({ call }) => call) ?? trace.events[0];
    this.tree = new TreeView(trace, this);
    this.source = new SourceView(this);
    this.stack = new StackView(this);
    this.variables = new VariablesView(trace, this);
    this.details = new DetailsView(trace, this.order, this);
    this.lanes = new LanesView(trace, this.order, this);
    this.address = new Address(trace, this.details);
    this.searchBox = byId("search", HTMLInputElement);
    this.listen();
    this.offerGaps();
    this.offerFailure();
    this.goTo(this.address.read() ?? trace.events[trace.data.failure[0]?.event]);
  }

  listen() {
    const render = () => this.render();
    this.searchBox.addEventListener("input", () => this.tree.search(this.searchBox.value));
    this.details.allCalls.addEventListener("change", render);
    addEventListener("resize", render);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
    addEventListener("hashchange", () => this.goTo(this.address.read()));
    addEventListener("keydown", (press) => this.press(press));
    // After a click, the keys step again, whichever pane it was in.
    addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target !== this.searchBox && getSelection()?.isCollapsed !== false) this.focusSource();
    }, { capture: true });
    for (const button of document.querySelectorAll("button[data-key]"))
      button.addEventListener("click", () => this.stepKeys().get(button.getAttribute("data-key") ?? "")?.());
    for (const button of document.querySelectorAll("button[data-tab]"))
      button.addEventListener("click", () => this.showDetails(button.getAttribute("data-tab") ?? ""));
    for (const splitter of document.querySelectorAll(".splitter"))
      if (splitter instanceof HTMLElement) makeResizable(splitter, render);
  }

  focusSearch() {
    this.searchBox.focus();
    this.searchBox.select();
  }

  focusSource() {
    this.source.pane.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} press */
  press(press) {
    const { target, key, shiftKey } = press;
    if (press.ctrlKey || press.metaKey || press.altKey) return;
    let action = target === this.searchBox ? undefined : this.stepKeys().get(key);
    if (key === "Escape") action = () => this.focusSource();
    if (key === "Enter" && !(target instanceof HTMLButtonElement))
      action = () => {
        this.tree.goToMatch(shiftKey ? -1 : 1);
        if (this.tree.matches?.length) this.focusSource();
      };
    if (action) press.preventDefault();
    action?.();
  }

  /** @returns {Subject | undefined} That of the row with the focus, or else of the current event. */
  focusedValue() {
    const { trace, current, tree, details } = this;
    const row = this.variables.list.focused;
    if (row) return { store: row.store, path: row.path };
    const cause = details.sources.focused;
    const event = details.list.focused ?? tree.matchList.focused ?? tree.list.focused?.events.at(-1)
      ?? (cause ? trace.events[details.causes[cause.cause][0]] : current);
    if (!event?.value) return undefined;
    // A row of a member's history may be a store to all of its variable.
    const path = details.list.focused && details.tab === "history" ? details.subject?.path : undefined;
    return { store: event, path: path ?? event.path, chosenAt: current };
  }

  stepKeys() {
    const { trace, order, current, tree, details } = this;
    /** @type {(tab: string) => () => void} */
    const enter = (tab) => () => {
      details.subject = this.focusedValue() ?? details.subject;
      this.showDetails(tab);
      (tab === "why" ? details.sources : details.list).scroller.focus();
    };
    return new Map([
      ["ArrowRight", () => this.goTo(order.step(current, 1))],
      ["ArrowLeft", () => this.goTo(order.step(current, -1))],
      ["ArrowDown", () => this.goTo(order.stepOver(current, 1))],
      ["ArrowUp", () => this.goTo(order.stepOver(current, -1))],
      ["u", () => this.goTo(current.call && placeOfCall(current.call))],
      ["Home", () => this.goTo(trace.events[0])],
      ["End", () => this.goTo(trace.events.at(-1))],
      ["/", () => this.focusSearch()],
      ["c", () => (tree.matches ? tree.matchList : tree.list).scroller.focus()],
      ["s", () => this.stack.list.scroller.focus()],
      ["v", () => this.variables.list.scroller.focus()],
      ["h", enter("history")], ["w", enter("writes")], ["y", enter("why")],
    ]);
  }

  offerGaps() {
    const gaps = this.trace.events.filter(({ kind }) => kind === "gap");
    const button = byId("gaps", HTMLButtonElement);
    button.hidden = gaps.length === 0;
    button.textContent = `events are missing in ${counted(gaps.length, "place")}`;
    button.addEventListener("click",
      () => this.goTo(gaps.find(({ index }) => index > this.current.index) ?? gaps[0]));
  }

  /** The answer of `lstrace explain`, with a button for each of its steps. */
  offerFailure() {
    const { data, events } = this.trace;
    const [symptom, ...causes] = data.failure.map(({ event, place, words }, rank) => {
      const button = document.createElement("button");
      button.textContent = rank === 0 ? `${place}: ${words}.` : `${rank}. ${place}`;
      button.title = rank === 0 ? "Go to the failure" : `Suspect because ${words}`;
      button.disabled = event < 0;
      button.addEventListener("click", () => this.goTo(events[event]));
      return button;
    });
    if (!symptom) return;
    symptom.className = "alarm";
    byId("ending", HTMLElement).hidden = true;
    byId("failure", HTMLElement).append(
      symptom, element("span", "faint", causes.length > 0 ? "Likeliest causes:" : ""), ...causes);
  }

  /** @param {TraceEvent | undefined} event */
  goTo(event) {
    this.current = event ?? this.current;
    this.render();
  }

  /**
   * @param {TraceEvent} store
   * @param {string} path
   * @param {boolean} isThatStore Otherwise it is about the path's value at the current event.
   */
  watch(store, path, isThatStore) {
    this.details.subject = { store, path, chosenAt: isThatStore ? this.current : undefined };
    this.render();
  }

  /** @param {string} tab */
  showDetails(tab) {
    this.details.tab = tab;
    this.render();
  }

  describeTime() {
    const { current, order } = this;
    if (current.isTimed) return duration(current.time);
    const latest = order.upperBound(current);
    const bounds = latest ? `between ${duration(current.time)} and ${duration(latest.time)}` : `after ${duration(current.time)}`;
    return order.isUnordered(current) ? `${bounds}, order among threads unknown` : bounds;
  }

  render() {
    const { current, trace, details } = this;
    byId("event", HTMLElement).replaceChildren(
      ...spans([["faint", current.file ? `${placeOf(current)}  ` : ""], ...wordsOfEvent(current)]));
    byId("position", HTMLElement).textContent = `event ${(current.index + 1).toLocaleString("en")}`
      + ` · thread ${trace.threads[current.thread].id} · ${this.describeTime()}`;
    this.tree.show(current);
    this.source.show(current);
    this.stack.show(current);
    this.variables.show(current, details.subject?.store.call?.name === current.call?.name ? details.subject?.path ?? "" : "");
    details.show(current);
    this.lanes.show(current);
    this.address.write(current);
  }
}

function start() {
  const trace = new Trace(JSON.parse(byId("data", HTMLScriptElement).text));
  const { program, traceEvents, ending } = trace.data;
  document.title = `${program} · lstrace`;
  byId("program", HTMLElement).textContent = program;
  byId("summary", HTMLElement).textContent = [
    counted(trace.events.length, "event"), counted(trace.calls.length, "call"),
    counted(trace.threads.length, "thread"),
  ].join(" · ");
  byId("excerpt", HTMLElement).textContent = trace.isExcerpt ? `an excerpt of the trace's ${counted(traceEvents, "event")}` : "";
  byId("ending", HTMLElement).textContent = ending;
  if (trace.events.length > 0) new Viewer(trace);
  else byId("source", HTMLElement).append(element("div", "notice", "No event passed the filters."));
}

start();
