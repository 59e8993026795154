// The trace, as the views see it.
/* exported Trace, lastAtOrBefore */

/**
 * What Html.cpp writes. A row's text is an index into `strings`, and -1 is no
 * call or file. An event's row has the fields of TraceEvent after `index`; a
 * call's has its name, its creator and its instance.
 * @typedef {object} PageData
 * @property {string} program
 * @property {number[][]} events
 * @property {number[][]} calls
 * @property {{process: number, id: number}[]} threads
 * @property {SourceFile[]} files
 * @property {string[]} strings
 */

/** @typedef {{name: string, isNewer: boolean, lines: string[]}} SourceFile */

/**
 * @typedef {object} TraceEvent
 * @property {number} index
 * @property {string} kind As in the JSON, or "argument" or "restate".
 * @property {TraceCall | undefined} call
 * @property {number} thread
 * @property {number} time Nanoseconds from the first event.
 * @property {SourceFile | undefined} file
 * @property {number} line
 * @property {string} path Empty unless it is a store.
 * @property {string} value
 * @property {string} old
 * @property {string} variable Empty for a store through a pointer.
 * @property {string} whole The variable's value after the store.
 * @property {string} note
 */

/**
 * @typedef {object} TraceCall
 * @property {string} name
 * @property {TraceCall | undefined} parent
 * @property {string} instance Empty unless it is a coroutine.
 * @property {number} depth
 * @property {TraceCall[]} children
 * @property {TraceEvent[]} events Its own.
 * @property {TraceEvent} first Its own first event, or else a callee's.
 */

/**
 * The position of the last event that is not after `index`, or -1.
 * @param {TraceEvent[]} events
 * @param {number} index
 */
function lastAtOrBefore(events, index) {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].index <= index) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

class Trace {
  /** @param {PageData} data */
  constructor({ program, events, calls, threads, files, strings }) {
    this.program = program;
    this.threads = threads;
    /** @type {TraceCall[]} */
    this.calls = [];
    /** @type {TraceCall[]} */
    this.roots = [];
    /** @type {TraceEvent[]} */
    this.events = events.map((row, index) => {
      const [kind, call, thread, time, file, line] = row;
      const [path, value, old, variable, whole, note] = row.slice(6).map((id) => strings[id]);
      /** @type {TraceEvent} */
      const event = {
        index, kind: strings[kind], call: undefined, thread, time, file: files[file], line,
        path, value, old, variable, whole, note,
      };
      // A call gets its row with its first event.
      while (this.calls.length <= call) {
        const [name, parent, instance] = calls[this.calls.length];
        this.addCall(strings[name], this.calls[parent], strings[instance], event);
      }
      event.call = this.calls[call];
      event.call?.events.push(event);
      return event;
    });
  }

  /**
   * @param {string} name
   * @param {TraceCall | undefined} parent
   * @param {string} instance
   * @param {TraceEvent} first
   */
  addCall(name, parent, instance, first) {
    const depth = parent ? parent.depth + 1 : 0;
    const call = { name, parent, instance, depth, children: [], events: [], first };
    this.calls.push(call);
    (parent?.children ?? this.roots).push(call);
  }

  /**
   * The next or the previous event of the same call, or else of its creators.
   * @param {TraceEvent} from
   * @param {1 | -1} direction
   */
  stepOver(from, direction) {
    for (let call = from.call; call; call = call.parent) {
      const found = direction > 0
        ? call.events[lastAtOrBefore(call.events, from.index) + 1]
        : call.events[lastAtOrBefore(call.events, from.index - 1)];
      if (found) return found;
    }
    return this.events[from.index + direction];
  }

  /**
   * The creator's last event before it made the call.
   * @param {TraceCall} call
   */
  static origin({ parent, first }) {
    return parent?.events[lastAtOrBefore(parent.events, first.index)];
  }

  /**
   * The first match in each call. A query with "=" has to be all of a store.
   * @param {string} query
   */
  search(query) {
    const [wanted, value] = query.split(/\s*==?\s*(.*)/).map((part) => part.trim());
    const text = wanted.toLowerCase();
    /** @type {(event: TraceEvent) => boolean} */
    const matches = value === undefined
      ? (event) => `${event.path}\n${event.value}\n${event.note}`.toLowerCase().includes(text)
      : (event) => (event.path || event.kind) === wanted && (!value || event.value === value);
    return this.calls.flatMap((call) => call.events.find(matches) ?? []);
  }

  /**
   * The stores to a path, to its parts and to what holds it.
   * @param {TraceCall} call
   * @param {string} path
   * @param {boolean} inAllCalls Of the same function.
   */
  history(call, path, inAllCalls) {
    /** @type {(whole: string, part: string) => boolean} */
    const holds = (whole, part) => part.startsWith(whole) && /^$|^[.[]/.test(part.slice(whole.length));
    return (inAllCalls ? this.events : call.events).filter(
      (event) => event.path && event.call?.name === call.name
        && (holds(path, event.path) || (event.variable && holds(event.path, path))));
  }
}
