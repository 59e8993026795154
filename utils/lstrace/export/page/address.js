// Keeps the page's place in its address, so that it can be passed on.
/* global placeOfCall, storesTo */
/* exported Address */

class Address {
  /** Safari allows 100 changes in 30 seconds, and the others 200 in 10. */
  static MILLISECONDS_APART = 350;

  /**
   * @param {Trace} trace
   * @param {DetailsView} details
   */
  constructor(trace, details) {
    this.trace = trace;
    this.details = details;
    this.wanted = "";
    this.isWaiting = false;
  }

  /** Sets the details up, and gives the event. */
  read() {
    const { trace: { events, calls }, details } = this;
    const fields = new URLSearchParams((this.wanted = location.hash).slice(1));
    const callee = calls[Number(fields.get("callee")) - 1];
    const event = (callee && placeOfCall(callee)) ?? events[Number(fields.get("event")) - 1];
    const path = fields.get("watch") ?? "";
    const store = events[Number(fields.get("store")) - 1] ?? storesTo(event?.call?.events ?? [], path)[0];
    details.subject = store && { store, path, chosenAt: fields.has("chosen") ? event : undefined };
    [details.call, details.callFor] = [calls[Number(fields.get("call")) - 1] ?? store?.call, details.subject];
    details.tab = ["writes", "why"].find((tab) => tab === fields.get("view")) ?? "history";
    details.allCalls.checked = fields.has("all");
    return event;
  }

  /** @param {TraceEvent} current */
  write(current) {
    const { index, callee } = current;
    const { subject, call, tab, allCalls } = this.details;
    const fields = {
      event: index + 1, callee: callee && callee.index + 1, watch: subject?.path,
      store: subject && subject.store.index + 1, call: subject && call && call.index + 1,
      chosen: Number(tab === "why" && subject?.chosenAt === current), view: tab !== "history" && tab, all: Number(allCalls.checked),
    };
    this.wanted = `#${new URLSearchParams(
      Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])))}`;
    if (!this.isWaiting) this.flush();
  }

  flush() {
    this.isWaiting = this.wanted !== location.hash;
    if (!this.isWaiting) return;
    history.replaceState(null, "", this.wanted);
    setTimeout(() => this.flush(), Address.MILLISECONDS_APART);
  }
}
