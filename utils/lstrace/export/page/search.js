// Finds any text that the page can show.
/* global groupBy, lastAtOrBefore, placeOf, wordsOfCallRow, wordsOfEvent */
/* exported Search */

/**
 * Case, spaces and quotes do not count, and an arrow may be typed as "->".
 * @param {string} text
 */
function plain(text) {
  return text.toLowerCase().replace(/[\s"']/g, "").replace(/→/g, "->").replace(/==/g, "=");
}

/** @param {Words} words */
function textOfWords(words) {
  return words.reduce((all, [, text]) => all + text, "");
}

class Search {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    /** @type {string[] | undefined} By event. */
    this.texts = undefined;
    /** @type {Map<number, TraceEvent[]> | undefined} */
    this.byLine = undefined;
  }

  /**
   * An entry stands for its call's row, and so for its arguments.
   * @param {TraceEvent} event
   */
  static textOf(event) {
    const { call, kind, path, value, old } = event;
    const isFirst = call?.events[0] === event;
    if (kind === "argument" && !isFirst) return "";
    const forms = [textOfWords(wordsOfEvent(event))];
    if (old) forms.push(`${path}=${value}`);
    if (kind === "return") forms.push(`return=${value}`);
    if (isFirst) forms.push(textOfWords(wordsOfCallRow(call)));
    return plain(forms.join("\0"));
  }

  /**
   * In a query with "=", a name or a number at either end has to be whole, and so has a line's
   * number. A call's last arguments may be left out.
   * @param {string} query
   * @returns {(text: string) => boolean}
   */
  static matcher(query) {
    const wanted = plain(query);
    const pattern = new RegExp((/^\w+=/.test(wanted) ? "(?<!\\w)" : "")
      + wanted.replace(/\W/g, (mark) => (mark < "\x80" ? `\\${mark}` : mark)).replace(/\\\)$/, "[),]")
      + (/(=.*|:\d*)\d$/.test(wanted) ? "(?!\\d)" : ""));
    return (text) => pattern.test(text);
  }

  /**
   * The events that say it; or else those with it in their variable or place; or else the lines of
   * the source.
   * @param {string} query
   * @param {TraceEvent} current
   */
  find(query, current) {
    const { trace } = this;
    const matches = Search.matcher(query);
    const texts = (this.texts ??= trace.events.map(Search.textOf));
    const inParts = this.partMatcher(matches);
    /** @type {(event: TraceEvent) => boolean} */
    const inVariable = (event) => Boolean(event.path) && [...event.call?.states ?? []].some(([{ name }, states]) => {
      const { store, value = 0 } = states[lastAtOrBefore(states, event.index)] ?? {};
      return store === event && matches(plain(`${name}=${trace.textOf(value)}`));
    });
    for (const test of /** @type {((event: TraceEvent) => unknown)[]} */ ([
      ({ index }) => matches(texts[index]),
      (event) => inParts(event.held) || (query.includes("=") && inVariable(event)),
      (event) => /:\d/.test(query) && matches(plain(`${placeOf(event)}${textOfWords(wordsOfEvent(event))}`)),
    ])) {
      const found = trace.events.filter(test);
      if (found.length > 0) return found;
    }
    return trace.data.files.flatMap((file) => file.lines.flatMap((text, at) =>
      (matches(plain(text)) ? [this.placeAt(file, at + 1, current)] : []))).sort((a, b) => a.index - b.index);
  }

  /**
   * Whether a value has a matching part, which its own text may be too short for.
   * @param {(text: string) => boolean} matches
   */
  partMatcher(matches) {
    /** @type {Map<number, boolean>} */
    const known = new Map();
    /** @type {(value: number) => boolean} */
    const test = (value) => {
      if (value < 0 && !known.has(value))
        known.set(value, [...this.trace.partsOf([value])].some(([name, [part]]) =>
          matches(plain(`${name}=${this.trace.textOf(part)}`)) || test(part)));
      return known.get(value) ?? false;
    };
    return test;
  }

  /**
   * The line's next event, or its first. A line that has none is shown in no call.
   * @param {SourceFile} file
   * @param {number} line
   * @param {TraceEvent} current
   * @returns {TraceEvent}
   */
  placeAt(file, line, current) {
    this.byLine ??= groupBy(this.trace.events, (event) => event.line);
    const events = this.byLine.get(line)?.filter((event) => event.file === file) ?? [];
    return events.find(({ index }) => index > current.index) ?? events[0] ?? {
      ...current, kind: "place", call: undefined, callee: undefined, file, line, path: "", value: "",
      note: file.lines[line - 1].trim(),
    };
  }

  /**
   * The match after or before the current event. It goes round at the ends.
   * @param {TraceEvent[]} found
   * @param {TraceEvent} current
   * @param {1 | -1} direction
   */
  static next(found, current, direction) {
    const own = found.indexOf(current);
    const before = lastAtOrBefore(found, current.index);
    return found.at((own >= 0 ? own + direction : before + Number(direction > 0)) % found.length);
  }
}
