// The trace, as the views see it.
/* exported Trace, lastAtOrBefore, groupBy */

/**
 * What Html.cpp writes. In a row, a text is an index into `strings`, and -1 is no call, file,
 * store or extent. A value is a text, or the complement of an index into `trees`.
 * @typedef {object} PageData
 * @property {string} program
 * @property {number[][]} events The fields of TraceEvent from `kind` to `note`; for a store, to `extent`.
 * @property {number[][]} calls Its name, its creator, its instance, and the file and line that made it.
 * @property {number[][]} variables The fields of TraceVariable, and a column to tell it from others.
 * @property {number[][]} states An event, a call and a variable; then the rest of a VariableState,
 *   unless the call no longer has that variable. The page works out no value by itself.
 * @property {number[][]} extents Its process, first bit, bits and layout; then an element's `holder` and `steps`.
 * @property {number[][]} renewals An event, and the extent that holds another object from there on.
 * @property {number[][]} trees Its text, whether it has only the parts that changed, and each part's
 *   name and value.
 * @property {number[][]} layouts Its bits, its element, and each member's name, first bit, bits and layout.
 * @property {number[][]} [causes] As PageCauses.h says.
 * @property {{process: number, id: number}[]} threads
 * @property {SourceFile[]} files
 * @property {number} traceEvents With those that the filters left out.
 * @property {string} ending Empty if the process ended well.
 * @property {{event: number, place: string, words: string}[]} failure The symptom, and then its likeliest
 *   causes. `event` is -1 if the filters left it out. Empty if the run shows no failure, or has no flow.
 * @property {string[]} strings
 */

/** @typedef {{name: string, isNewer: boolean, lines: string[]}} SourceFile */
/** @typedef {{name: string, line: number, lastLine: number}} TraceVariable Or a place, which has no lines. */

/**
 * Some of a process's memory, in bits.
 * @typedef {object} Extent
 * @property {number} process
 * @property {number} start
 * @property {number} end
 * @property {number} layout
 * @property {Extent} [holder] The container that it is in.
 * @property {string} steps From there, such as "[2].x".
 */

/**
 * A variable from some event on.
 * @typedef {object} VariableState
 * @property {number} index That event's.
 * @property {number} [value]
 * @property {string} stale What may be out of date: "*" for all of it, or some members with spaces between.
 * @property {TraceEvent} store Its call's last to it, if the page has that.
 * @property {Extent} [extent]
 */

/**
 * @typedef {object} TraceEvent
 * @property {number} index
 * @property {string} kind As in the JSON; or "argument", "restate", or "sighting" for a store that
 *   writes nothing; or "place" for a line that the page stands at with no event.
 * @property {TraceCall | undefined} call
 * @property {number} thread
 * @property {number} time Nanoseconds from the first event. Unless it is timed, a lower bound.
 * @property {boolean} isTimed
 * @property {SourceFile | undefined} file
 * @property {number} line
 * @property {number} held Its value.
 * @property {string} note
 * @property {string} path Empty unless it is a store.
 * @property {string} old
 * @property {Extent | undefined} extent What a store wrote, if its address is known.
 * @property {string} value The text of `held`.
 * @property {TraceCall} [callee] Of a place where a call was made.
 */

/**
 * @typedef {object} TraceCall
 * @property {number} index
 * @property {string} name
 * @property {TraceCall | undefined} parent
 * @property {string} instance Empty unless it is a coroutine.
 * @property {SourceFile | undefined} file With `line`, where its parent made it, if that is known.
 * @property {number} line
 * @property {number} depth
 * @property {TraceCall[]} children
 * @property {TraceEvent[]} events Its own.
 * @property {Map<TraceVariable, VariableState[]>} states
 * @property {TraceEvent} first Its own first event, or else a callee's.
 */

/**
 * The position of the last event that is not after `index`, or -1.
 * @param {{index: number}[]} events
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

/**
 * Leaves out the items whose key is undefined.
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key | undefined} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

class Trace {
  /** @param {PageData} data */
  constructor(data) {
    const { strings, files } = data;
    this.data = data;
    this.threads = data.threads;
    /** @type {TraceCall[]} */
    this.calls = [];
    /** @type {TraceCall[]} */
    this.roots = [];
    /** @type {Extent[]} */
    const extents = [];
    for (const [process, start, bits, layout, holder, steps = 0] of data.extents)
      extents.push({ process, start, end: start + bits, layout, holder: extents[holder], steps: strings[steps] });
    this.renewals = data.renewals.map(([index, extent]) => ({ index, extent: extents[extent] }));
    /** @type {TraceEvent[]} */
    this.events = data.events.map((row, index) => {
      const [kind, call, thread, time, isTimed, file, line, held, note, path = 0, old = 0, extent = -1] = row;
      /** @type {TraceEvent} */
      const event = {
        index, kind: strings[kind], call: undefined, thread, time, isTimed: isTimed > 0,
        file: file < 0 ? undefined : files[file], line, held, note: strings[note], path: strings[path],
        old: strings[old], extent: extent < 0 ? undefined : extents[extent], value: this.textOf(held),
      };
      // A call gets its row with its first event.
      while (this.calls.length <= call) this.addCall(event);
      event.call = this.calls[call];
      event.call?.events.push(event);
      return event;
    });
    const variables = data.variables.map(([name, line, lastLine]) => ({ name: strings[name], line, lastLine }));
    for (const [index, call, variable, value, stale, store, extent] of data.states) {
      const { states, first } = this.calls[call];
      const state = { index, value, stale: strings[stale], store: this.events[store] ?? first, extent: extents[extent] };
      if (!states.get(variables[variable])?.push(state)) states.set(variables[variable], [state]);
    }
  }

  /** @param {TraceEvent} first */
  addCall(first) {
    const { strings, files, calls } = this.data;
    const index = this.calls.length;
    const [name, creator, instance, file, line] = calls[index];
    const parent = this.calls[creator];
    const call = {
      index, name: strings[name], parent, instance: strings[instance], file: files[file], line,
      depth: parent ? parent.depth + 1 : 0, children: [], events: [], states: new Map(), first,
    };
    this.calls.push(call);
    (parent?.children ?? this.roots).push(call);
  }

  get isExcerpt() {
    return this.events.length < this.data.traceEvents;
  }

  /** @param {number} value */
  textOf(value) {
    return this.data.strings[value < 0 ? this.data.trees[~value][0] : value];
  }

  /** @param {number} value */
  isPartial(value) {
    return value < 0 && this.data.trees[~value][1] > 0;
  }

  /**
   * A value's parts by their names, such as ".height". A value is given as its versions, the
   * newest first, back to one that is whole; and so is each part.
   * @param {number[]} versions
   */
  partsOf(versions) {
    /** @type {Map<string, number[]>} */
    const parts = new Map();
    for (const value of [...versions].reverse()) {
      const row = value < 0 ? this.data.trees[~value] : [];
      for (let at = 2; at < row.length; at += 2) {
        const name = this.data.strings[row[at]];
        if (!this.isPartial(row[at + 1]) || !parts.get(name)?.push(row[at + 1])) parts.set(name, [row[at + 1]]);
      }
    }
    parts.forEach((each) => each.reverse());
    return parts;
  }
}
