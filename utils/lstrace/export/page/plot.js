// A number's values, in the order of their stores.
/* global byId, lastAtOrBefore, prepareCanvas, themeColor */
/* exported Plot */

class Plot {
  static MARGIN = { left: 58, right: 14, top: 10, bottom: 12 };

  /** @param {Actions} actions */
  constructor(actions) {
    this.canvas = byId("plot", HTMLCanvasElement);
    /** @type {TraceEvent[]} */
    this.stores = [];
    /** @type {number[]} */
    this.values = [];
    this.low = this.high = 0;
    this.canvas.addEventListener("click", ({ offsetX }) => {
      const { left, right } = Plot.MARGIN;
      const share = (offsetX - left) / (this.canvas.clientWidth - left - right);
      actions.goTo(this.stores[Math.round(share * (this.stores.length - 1))]);
    });
  }

  /**
   * Takes those of the stores that gave a number.
   * @param {TraceEvent[]} stores
   * @param {(store: TraceEvent) => string | undefined} textOf
   */
  take(stores, textOf) {
    [this.stores, this.values, this.low, this.high] = [[], [], Infinity, -Infinity];
    for (const store of stores) {
      const text = textOf(store);
      const value = text && !text.startsWith("0x") ? Number(text) : NaN;
      if (!Number.isFinite(value)) continue;
      this.stores.push(store);
      this.values.push(value);
      [this.low, this.high] = [Math.min(this.low, value), Math.max(this.high, value)];
    }
  }

  /** @param {TraceEvent} current */
  show({ index }) {
    this.canvas.hidden = this.stores.length < 2;
    if (!this.canvas.hidden) this.draw(lastAtOrBefore(this.stores, index));
  }

  /** @param {number} marked The point that has the dot, or -1. */
  draw(marked) {
    const { left, right, top, bottom } = Plot.MARGIN;
    const [width, height] = [this.canvas.clientWidth - left - right, this.canvas.clientHeight - top - bottom];
    const { values, low, high } = this;
    /** @type {(at: number) => number} */
    const xOf = (at) => left + (width * at) / (values.length - 1);
    /** @type {(value: number) => number} */
    const yOf = (value) => top + height * (low === high ? 0.5 : (high - value) / (high - low));

    const pen = prepareCanvas(this.canvas);
    pen.textAlign = "right";
    for (const bound of [low, high]) {
      pen.fillStyle = themeColor("rule");
      pen.fillRect(left, yOf(bound), width, 1);
      pen.fillStyle = themeColor("faint");
      pen.fillText(String(bound).length > 7 ? bound.toPrecision(3) : String(bound), left - 6, yOf(bound));
    }

    // A variable keeps its value until the next store, so the line has steps. Each column of
    // pixels is one bar, which is quick however many values fall in it.
    pen.fillStyle = themeColor("accent");
    let [from, least, most] = [left, values[0], values[0]];
    values.forEach((value, at) => {
      [least, most] = [Math.min(least, value), Math.max(most, value)];
      const [x, nextX] = [xOf(at), xOf(Math.min(at + 1, values.length - 1))];
      if (nextX - from < 1 && at + 1 < values.length) return;
      pen.fillRect(x - 0.75, yOf(most) - 0.75, 1.5, yOf(least) - yOf(most) + 1.5);
      pen.fillRect(x, yOf(value) - 0.75, nextX - x, 1.5);
      [from, least, most] = [nextX, value, value];
    });
    if (marked < 0) return;
    pen.fillStyle = themeColor("keyword");
    pen.arc(xOf(marked), yOf(values[marked]), 4, 0, 2 * Math.PI);
    pen.fill();
  }
}
