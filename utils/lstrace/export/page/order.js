// What is known of when each event happened, and where each kind of step leads.
/* global groupBy, lastAtOrBefore */
/* exported Order, placeOfCall */

/**
 * Where the call's parent made it.
 * @param {TraceCall} call
 * @returns {TraceEvent | undefined}
 */
function placeOfCall(call) {
  const { parent, first } = call;
  if (!parent) return undefined;
  const before = parent.events[lastAtOrBefore(parent.events, first.index)];
  const { file, line } = call.file ? call : before ?? {};
  return {
    ...first, kind: "place", call: parent, callee: call, file, line: line ?? 0, path: "", value: "",
    note: `calls ${call.name}`,
  };
}

/**
 * Only some events read the clock. The others are listed right after their thread's last timed
 * one, but may have happened at any time up to its next.
 */
class Order {
  /** @param {Trace} trace */
  constructor({ events }) {
    this.events = events;
    this.byThread = groupBy(events, ({ thread }) => thread);
    /** For each event, the index of its thread's next timed one; or the count of events. */
    this.nextTimed = new Int32Array(events.length);
    /** 1 if other threads' events may have come before it, though they are listed after it. */
    this.unordered = new Uint8Array(events.length);
    for (const own of this.byThread.values()) {
      let [next, nextPosition] = [events.length, own.length];
      for (let position = own.length; position--; ) {
        const { index, isTimed } = own[position];
        if (isTimed) [next, nextPosition] = [index, position];
        this.nextTimed[index] = next;
        this.unordered[index] = Number(next - index > nextPosition - position);
      }
    }
  }

  /** @param {TraceEvent} event */
  isUnordered({ index }) {
    return this.unordered[index] > 0;
  }

  /**
   * The timed event that it came before, if there is one.
   * @param {TraceEvent} event
   * @returns {TraceEvent | undefined}
   */
  upperBound({ index }) {
    return this.events[this.nextTimed[index]];
  }

  /**
   * The next or the previous event. An unordered one is reached and left only along its thread.
   * @param {TraceEvent} from
   * @param {1 | -1} direction
   */
  step(from, direction) {
    if (from.callee && direction > 0) return from.callee.first;
    const own = this.byThread.get(from.thread) ?? [];
    const neighbour = own[lastAtOrBefore(own, from.index) + direction];
    if (neighbour && (this.isUnordered(from) || this.isUnordered(neighbour))) return neighbour;
    let index = from.index + direction;
    while (this.unordered[index]) index += direction;
    return this.events[index];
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
    return this.step(from, direction);
  }
}
