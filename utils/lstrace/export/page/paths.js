// Which stores bear on a path, and which on the memory that it names.
/* global lastAtOrBefore */
/* exported joinPath, storesTo, valueAt, writesTo */

/**
 * @param {string} whole
 * @param {string} name Of a part, such as ".height" or "[2]".
 */
function joinPath(whole, name) {
  if (/^\*[^*(]/.test(whole) && name.startsWith(".")) return `${whole.slice(1)}->${name.slice(1)}`;
  // A star or a cast binds less tightly than a member or an index.
  return /^(\*|\(\w)/.test(whole) ? `(${whole})${name}` : whole + name;
}

/**
 * @param {string} whole
 * @param {string} part
 */
function holds(whole, part) {
  return part === whole || part.startsWith(joinPath(whole, ".")) || part.startsWith(joinPath(whole, "["));
}

/**
 * The stores to a path, to its parts and to what holds it.
 * @param {TraceEvent[]} events
 * @param {string} path
 */
function storesTo(events, path) {
  return events.filter((event) => event.path && (holds(path, event.path)
    || (event.held < 0 && holds(event.path, path))));
}

/**
 * What a store gave to a path that it holds.
 * @param {Trace} trace
 * @param {TraceEvent} store
 * @param {string} path
 */
function valueAt(trace, store, path) {
  let [reached, value] = [store.path, store.held];
  while (reached !== path) {
    const part = [...trace.partsOf([value])].find(([name]) => holds(joinPath(reached, name), path));
    if (!part) return undefined;
    [reached, value] = [joinPath(reached, part[0]), part[1][0]];
  }
  return trace.textOf(value);
}

/**
 * The bytes of the path, or of the least that holds it in what the store wrote.
 * @param {Trace} trace
 * @param {TraceEvent} store
 * @param {string} path
 */
function memoryOf({ data: { layouts, strings } }, store, path) {
  let [reached, start, layout] = [store.path, Number(store.address), layouts[store.layout]];
  while (reached !== path && holds(reached, path)) {
    const index = /^\d+(?=\])/.exec(path.slice(joinPath(reached, "[").length))?.[0];
    const at = layout.findIndex((name, position) =>
      position % 3 === 2 && holds(joinPath(reached, strings[name]), path));
    if (layout[1] && index) {
      layout = layouts[layout[1]];
      [reached, start] = [joinPath(reached, `[${index}]`), start + Number(index) * layout[0]];
    } else if (at >= 0) {
      [reached, start] = [joinPath(reached, strings[layout[at]]), start + layout[at + 1]];
      layout = layouts[layout[at + 2]];
    } else {
      break;
    }
  }
  return { start, end: start + Math.max(layout[0], 1) };
}

/**
 * Every store to the memory that the path named at that store, under any name and on any thread.
 * @param {Trace} trace
 * @param {TraceEvent} store
 * @param {string} path
 */
function writesTo(trace, store, path) {
  const own = store.call?.events ?? [];
  const named = storesTo(own, path);
  const located = named.slice(0, lastAtOrBefore(named, store.index) + 1).reverse()
    .find((event) => event.address && holds(event.path, path));
  if (!located) return { address: "", writes: named.filter(({ kind }) => kind !== "sighting") };

  const { start, end } = memoryOf(trace, located, path);
  const { process } = trace.threads[store.thread];
  // A local's memory is another's outside its call.
  const last = own[own.length - 1];
  const isLocal = located.variable?.isLocal;
  const alive = trace.events.slice(isLocal ? own[0].index : 0,
    isLocal && ["return", "unwind", "destroy"].includes(last.kind) ? last.index : undefined);
  const writes = alive.filter(({ address, layout, kind, thread }) => address && kind !== "sighting"
    && Number(address) < end && start < Number(address) + Math.max(trace.data.layouts[layout][0], 1)
    && trace.threads[thread].process === process);
  return { address: `0x${start.toString(16)}`, writes };
}
