// Holds the current event, and ties the keys and the views to it.
/* global byId, describeEvent, duration, element, HistoryView, LanesView, showStack, showVariables, SourceView, Trace, TreeView */

class Viewer {
  /** @param {Trace} trace It has at least one event. */
  constructor(trace) {
    this.trace = trace;
    this.current = trace.events.find(({ call }) => call) ?? trace.events[0];
    this.watched = "";
    this.tree = new TreeView(trace, this);
    this.source = new SourceView(this);
    this.history = new HistoryView(trace, this);
    this.lanes = new LanesView(trace, this);
    this.searchBox = byId("search", HTMLInputElement);
    this.listen();
    this.offerGaps();
    this.followAddress();
  }

  listen() {
    this.searchBox.addEventListener("input", () => this.tree.search(this.searchBox.value));
    this.history.allCalls.addEventListener("change", () => this.render());
    addEventListener("resize", () => this.render());
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (press) => {
      if (press.ctrlKey || press.metaKey || press.altKey) return;
      const action = (press.target === this.searchBox ? this.searchKeys() : this.stepKeys()).get(press.key);
      if (action) press.preventDefault();
      action?.();
    });
    for (const button of document.querySelectorAll("nav button"))
      button.addEventListener("click", () => this.stepKeys().get(button.getAttribute("data-key") ?? "")?.());
  }

  stepKeys() {
    const { trace, current } = this;
    return new Map([
      ["ArrowRight", () => this.goTo(trace.events[current.index + 1])],
      ["ArrowLeft", () => this.goTo(trace.events[current.index - 1])],
      ["ArrowDown", () => this.goTo(trace.stepOver(current, 1))],
      ["ArrowUp", () => this.goTo(trace.stepOver(current, -1))],
      ["u", () => this.goTo(current.call && Trace.origin(current.call))],
      ["Home", () => this.goTo(trace.events[0])],
      ["End", () => this.goTo(trace.events.at(-1))],
      ["/", () => this.searchBox.focus()],
    ]);
  }

  searchKeys() {
    return new Map([
      ["Enter", () => this.tree.goToNextMatch()],
      ["Escape", () => this.searchBox.blur()],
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

  /** The address holds the event and the variable, so that a place can be passed on. */
  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    this.watched = wanted.get("watch") ?? "";
    this.goTo(this.trace.events[Number(wanted.get("event")) - 1] ?? this.current);
  }

  /** @param {TraceEvent | undefined} event */
  goTo(event) {
    this.current = event ?? this.current;
    this.render();
  }

  /** @param {string} path */
  watch(path) {
    this.watched = path;
    this.render();
  }

  render() {
    const { current, watched, trace } = this;
    const place = current.file ? `${current.file.name.split("/").at(-1)}:${current.line}  ` : "";
    byId("event", HTMLElement).replaceChildren(element("span", "faint", place), ...describeEvent(current));
    byId("position", HTMLElement).textContent = `event ${(current.index + 1).toLocaleString("en")}`
      + ` · thread ${trace.threads[current.thread].id} · ${duration(current.time)}`;
    this.tree.show(current);
    this.source.show(current);
    showStack(current, this);
    showVariables(current, watched, this);
    this.history.show(current, watched);
    this.lanes.show(current);
    history.replaceState(null, "", `#${new URLSearchParams({ event: String(current.index + 1), watch: watched })}`);
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function start() {
  const trace = new Trace(JSON.parse(byId("data", HTMLScriptElement).text));
  document.title = `${trace.program} · lstrace`;
  byId("program", HTMLElement).textContent = trace.program;
  byId("summary", HTMLElement).textContent = [
    counted(trace.events.length, "event"), counted(trace.calls.length, "call"),
    counted(trace.threads.length, "thread"),
  ].join(" · ");
  if (trace.events.length > 0) new Viewer(trace);
  else byId("source", HTMLElement).append(element("div", "notice", "No event passed the filters."));
}

start();
