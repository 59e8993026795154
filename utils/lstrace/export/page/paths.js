// Which stores bear on a path, and which on the memory that it names.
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
 * Goes from the memory of `whole` to that of `path`. What is left of the path, if anything, leads
 * on into a container there.
 * @param {Trace} trace
 * @param {string} whole
 * @param {Extent} extent
 * @param {string} path
 * @returns {Extent & {beyond: string}}
 */
function partOf({ data: { layouts, strings } }, whole, extent, path) {
  let [reached, { start, end }, layout] = [whole, extent, layouts[extent.layout]];
  while (reached !== path) {
    const index = /^\d+(?=\])/.exec(path.slice(joinPath(reached, "[").length))?.[0];
    const at = layout.findIndex((name, position) =>
      position % 4 === 2 && holds(joinPath(reached, strings[name]), path));
    if (layout[1] && index) {
      layout = layouts[layout[1]];
      [reached, start] = [joinPath(reached, `[${index}]`), start + Number(index) * layout[0]];
      end = start + layout[0];
    } else if (at >= 0) {
      [reached, start] = [joinPath(reached, strings[layout[at]]), start + layout[at + 1]];
      [end, layout] = [start + layout[at + 2], layouts[layout[at + 3]]];
    } else {
      break;
    }
  }
  const beyond = reached === path ? "" : path.slice(joinPath(reached, "[").length - 1);
  return { ...extent, start, end, beyond };
}

/**
 * The memory that a path named at a store of its call.
 * @param {Trace} trace
 * @param {TraceEvent} store
 * @param {string} path
 */
function memoryOf(trace, store, path) {
  const { extent, call, index } = store;
  if (extent && holds(store.path, path)) {
    return extent.holder ? { ...extent.holder, beyond: extent.steps + path.slice(store.path.length) }
      : partOf(trace, store.path, extent, path);
  }
  // A parameter has its address only from its call's next event on.
  const holder = [...call?.states ?? []].flatMap(([{ name }, states]) => {
    const state = states.find((each) => each.index >= index && each.extent) ?? states.at(-1);
    return state?.extent && holds(name, path) ? [{ name, extent: state.extent }] : [];
  }).at(-1);
  return holder && partOf(trace, holder.name, holder.extent, path);
}

/**
 * @param {Extent | undefined} one
 * @param {Extent | undefined} other
 */
function overlap(one, other) {
  return Boolean(one && other && one.process === other.process && one.start < other.end && other.start < one.end);
}

/**
 * Every store to the object that the path named at that store, under any name and on any thread.
 * @param {Trace} trace
 * @param {TraceEvent} store
 * @param {string} path
 */
function writesTo(trace, store, path) {
  const named = storesTo(store.call?.events ?? [], path).filter(({ kind }) => kind !== "sighting");
  const memory = memoryOf(trace, store, path);
  if (!memory) return { address: "", writes: named };
  const births = trace.renewals.filter(({ extent }) => overlap(extent, memory)
    && extent.start <= memory.start && memory.end <= extent.end).map(({ index }) => index);
  const alive = trace.events.slice(births.filter((index) => index <= store.index).at(-1),
    births.find((index) => index > store.index));

  const [wanted, unlocated] = [`x${memory.beyond}`, new Set(named.filter(({ extent }) => !extent))];
  /** @type {Extent | undefined} Where a store has found the element. */
  let element;
  /** @type {string | undefined} */
  let held;
  const writes = alive.filter((event) => {
    const { extent, kind } = event;
    if (!extent || kind === "sighting") return unlocated.has(event);
    if (overlap(extent.holder, memory)) {
      const steps = `x${extent.steps}`;
      if (steps === wanted) [element, held] = [extent, event.value];
      return holds(steps, wanted) || holds(wanted, steps);
    }
    if (!memory.beyond || !overlap(extent, memory)) return overlap(extent, memory.beyond ? element : memory);
    // A store to all of the container counts if it has changed the element.
    element = undefined;
    if (extent.start !== memory.start || extent.end !== memory.end) return true;
    const before = held;
    held = valueAt(trace, event, joinPath(event.path, memory.beyond));
    return held !== undefined && held !== before;
  });
  const start = memory.beyond ? element?.start : memory.start;
  return { address: start ? `at 0x${Math.floor(start / 8).toString(16)}` : "in its container", writes };
}
