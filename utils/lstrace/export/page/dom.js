// What the views are built from. Traced text only ever becomes text nodes.
/* exported byId, element, clickable, spans, prepareCanvas, themeColor */

/**
 * What a view can ask of the page.
 * @typedef {object} Actions
 * @property {(event: TraceEvent | undefined) => void} goTo
 * @property {(store: TraceEvent, path: string, isThatStore: boolean) => void} watch Shows the history,
 *   the writes or the sources of a path, which that store bears on.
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
  target.addEventListener("click", (click) => {
    click.stopPropagation();
    action();
  });
  return target;
}

/** @param {Words} words */
function spans(words) {
  return words.map(([className, text]) => element("span", className, text));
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
