// A list of rows that the mouse and the keyboard can choose from.
/* global element */
/* exported List */

/**
 * @template T
 * @typedef {object} ListOptions
 * @property {(item: T) => HTMLElement} render
 * @property {(item: T) => void} choose
 * @property {(item: T) => boolean | undefined} [isOpen] Undefined for an item with no children.
 * @property {(item: T) => void} [toggle]
 * @property {(item: T) => number} [depth]
 * @property {boolean} [wraps] Even if it is long.
 */

/** @template T */
class List {
  static MAX_INDENT = 16;
  /** A longer list has rows of one line, and elements only for those in view. */
  static MAX_WRAPPED = 100;

  /**
   * @param {HTMLElement} scroller
   * @param {ListOptions<T>} options
   */
  constructor(scroller, options) {
    this.scroller = scroller;
    this.options = options;
    this.rowHeight = parseFloat(getComputedStyle(scroller).getPropertyValue("--row"));
    /** @type {T[]} */
    this.items = [];
    /** The row that the keys act on. */
    this.cursor = 0;
    this.content = scroller.appendChild(element("div", ""));
    scroller.tabIndex = 0;
    scroller.setAttribute("role", options.toggle ? "tree" : "listbox");
    scroller.addEventListener("scroll", () => this.wraps || this.render());
    scroller.addEventListener("keydown", (press) => {
      const action = press.ctrlKey || press.metaKey || press.altKey ? undefined : this.keys().get(press.key);
      if (!action || this.items.length === 0) return;
      press.preventDefault();
      press.stopPropagation();
      action();
    });
  }

  get wraps() {
    return this.options.wraps || this.items.length <= List.MAX_WRAPPED;
  }

  /** The row that the keys act on, if the list has the focus. */
  get focused() {
    return document.activeElement === this.scroller ? this.items[this.cursor] : undefined;
  }

  keys() {
    const { options: { choose, isOpen, toggle }, cursor } = this;
    const item = this.items[cursor];
    const page = Math.floor(this.scroller.clientHeight / this.rowHeight);
    /** @type {(position: number) => () => void} */
    const to = (position) => () => this.show(this.items, Math.max(position, 0));
    return new Map([
      ["ArrowDown", to(cursor + 1)], ["ArrowUp", to(cursor - 1)],
      ["PageDown", to(cursor + page)], ["PageUp", to(cursor - page)],
      ["Home", to(0)], ["End", to(Infinity)],
      ["ArrowRight", () => isOpen?.(item) === false && toggle?.(item)],
      ["ArrowLeft", () => isOpen?.(item) && toggle?.(item)],
      ["Enter", () => choose(item)],
    ]);
  }

  /**
   * @param {T[]} items
   * @param {number} position The row to bring into view, or -1.
   */
  show(items, position) {
    this.items = items;
    this.cursor = Math.max(0, Math.min(position < 0 ? this.cursor : position, items.length - 1));
    this.content.className = this.wraps ? "wraps" : "rows";
    this.content.style.cssText = this.wraps ? "" : `height: ${items.length * this.rowHeight}px`;
    if (this.wraps) this.render();
    const { scrollTop, clientHeight } = this.scroller;
    const row = this.wraps ? this.content.children[this.cursor] : undefined;
    const top = row instanceof HTMLElement ? row.offsetTop : this.cursor * this.rowHeight;
    if (position >= 0 && (top < scrollTop || top + this.rowHeight > scrollTop + clientHeight))
      this.scroller.scrollTop = top - clientHeight / 2;
    if (!this.wraps) this.render();
  }

  render() {
    let [first, count] = [0, this.items.length];
    if (!this.wraps) {
      first = Math.floor(this.scroller.scrollTop / this.rowHeight);
      count = Math.ceil(this.scroller.clientHeight / this.rowHeight) + 1;
      this.content.style.paddingTop = `${first * this.rowHeight}px`;
    }
    this.content.replaceChildren(
      ...this.items.slice(first, first + count).map((item, at) => this.renderRow(item, first + at)));
    this.scroller.setAttribute("aria-activedescendant", `${this.scroller.id}-${this.cursor}`);
  }

  /**
   * @param {T} item
   * @param {number} position
   */
  renderRow(item, position) {
    const { render, choose, isOpen, toggle, depth } = this.options;
    const row = render(item);
    row.id = `${this.scroller.id}-${position}`;
    row.setAttribute("role", toggle ? "treeitem" : "option");
    row.classList.add("row");
    row.classList.toggle("cursor", position === this.cursor);
    row.addEventListener("click", ({ target }) => {
      this.cursor = position;
      (target instanceof Element && target.matches(".twisty:not(:empty)") ? toggle : choose)?.(item);
    });
    if (!toggle) return row;
    const open = isOpen?.(item);
    row.prepend(element("span", "twisty", ...(open === undefined ? [] : [open ? "▾" : "▸"])));
    row.style.setProperty("--indent", `${14 * Math.min(depth?.(item) ?? 0, List.MAX_INDENT)}px`);
    if (open !== undefined) row.setAttribute("aria-expanded", String(open));
    return row;
  }
}
