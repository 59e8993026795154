// What the views are built from. Traced text only ever becomes text nodes.
/* exported byId, element, clickable, describeEvent, describeCall, duration, LongList, prepareCanvas, themeColor */

/**
 * What a view can ask of the page.
 * @typedef {object} Actions
 * @property {(event: TraceEvent | undefined) => void} goTo
 * @property {(path: string) => void} watch
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return found;
}

/**
 * @param {"div" | "span"} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} target
 * @param {() => void} action
 */
function clickable(target, action) {
  target.title ||= target.textContent ?? "";
  target.addEventListener("click", (click) => {
    click.stopPropagation();
    action();
  });
  return target;
}

/** @param {TraceEvent} event */
function describeEvent({ kind, path, value, old, note }) {
  if (!path) return [element("span", kind === "gap" ? "alarm" : "keyword", note)];
  return [
    element("span", "name", path),
    element("span", "faint", old ? ` ${old} → ` : " = "),
    element("span", "value", value),
    element("span", "keyword", note && ` ${note}`),
  ];
}

/** @param {TraceCall} call */
function describeCall({ name, events }) {
  const firstOther = events.findIndex(({ kind }, at) => at > 0 && kind !== "argument");
  const given = events.slice(0, firstOther < 0 ? undefined : firstOther)
    .filter(({ kind }) => kind === "argument")
    .flatMap(({ path, value }, at) => [
      at ? ", " : "", element("span", "name", path), "=", element("span", "value", value),
    ]);
  const isWhole = given.length > 0 || events[0]?.kind === "enter";
  return [element("span", "function", name), "(", ...(isWhole ? given : ["…"]), ")"];
}

/** @param {number} nanoseconds */
function duration(nanoseconds) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3));
  return `${(nanoseconds / 1000 ** power).toFixed(power ? 1 : 0)} ${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * A scrolling list that has elements only for the rows in view.
 * @template T
 */
class LongList {
  /**
   * @param {HTMLElement} scroller
   * @param {(item: T) => HTMLElement} renderRow
   */
  constructor(scroller, renderRow) {
    this.scroller = scroller;
    this.renderRow = renderRow;
    this.rowHeight = parseFloat(getComputedStyle(scroller).getPropertyValue("--row"));
    /** @type {T[]} */
    this.items = [];
    this.content = scroller.appendChild(element("div", ""));
    scroller.addEventListener("scroll", () => this.render());
  }

  /**
   * @param {T[]} items
   * @param {number} position The row to bring into view, or -1.
   */
  show(items, position) {
    this.items = items;
    this.content.style.cssText = `height: ${items.length * this.rowHeight}px`;
    const { scrollTop, clientHeight } = this.scroller;
    const top = position * this.rowHeight;
    if (position >= 0 && (top < scrollTop || top + this.rowHeight > scrollTop + clientHeight))
      this.scroller.scrollTop = top - clientHeight / 2;
    this.render();
  }

  render() {
    const first = Math.floor(this.scroller.scrollTop / this.rowHeight);
    const count = Math.ceil(this.scroller.clientHeight / this.rowHeight) + 1;
    this.content.style.paddingTop = `${first * this.rowHeight}px`;
    this.content.replaceChildren(...this.items.slice(first, first + count).map(this.renderRow));
  }
}

/** @param {string} name */
function themeColor(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/**
 * Clears the canvas, and sets it up to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function prepareCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}
