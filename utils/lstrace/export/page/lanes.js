// A lane for each thread, with its calls, and arrows along the coroutines' hops.
/* global byId, prepareCanvas, themeColor */
/* exported LanesView */

/**
 * A part of a call that ran on one thread without a suspension.
 * @typedef {{call: TraceCall, first: TraceEvent, last: TraceEvent, level: number}} Stretch
 */

class LanesView {
  static LABEL_WIDTH = 100;
  static LEVEL_HEIGHT = 16;
  static MAX_LEVELS = 5;
  static MAX_LANES = 128;
  /** With more hops than this, only the current coroutine has arrows. */
  static MAX_ARROWS = 300;

  /**
   * @param {Trace} trace
   * @param {Order} order
   * @param {Actions} actions
   */
  constructor(trace, order, actions) {
    this.trace = trace;
    this.order = order;
    this.canvas = byId("lanes", HTMLCanvasElement);
    this.byTime = byId("by-time", HTMLInputElement);
    /** @type {Stretch[]} */
    this.stretches = [];
    /** @type {[Stretch, Stretch][]} */
    this.hops = [];
    this.findStretches();
    this.levels = this.stretches.reduce((most, { level }) => Math.max(most, level + 1), 1);
    this.laneHeight = this.levels * LanesView.LEVEL_HEIGHT + 10;
    this.lanes = trace.threads.slice(0, LanesView.MAX_LANES);
    this.canvas.style.height = `${this.lanes.length * this.laneHeight + 4}px`;
    this.current = trace.events[0];
    this.lastTime = trace.events.reduce((latest, { time }) => Math.max(latest, time), 1);
    /** The part that is in view, as shares of the whole. */
    this.view = { from: 0, size: 1 };
    this.backdrop = document.createElement("canvas");
    this.backdropKey = "";

    this.byTime.addEventListener("change", () => this.draw());
    this.canvas.addEventListener("click", (click) => actions.goTo(this.hopNear(click) ?? this.eventNear(click)));
    this.canvas.addEventListener("wheel", (wheel) => this.zoom(wheel), { passive: false });
  }

  findStretches() {
    /** @type {Stretch[][]} */
    const stacks = this.trace.threads.map(() => []);
    /** @type {Map<TraceCall, Stretch>} */
    const latest = new Map();
    for (const event of this.trace.events) {
      const { call, kind } = event;
      if (!call) continue;
      const stack = stacks[event.thread];
      const before = latest.get(call);
      if (!before || stack[before.level] !== before) {
        const stretch = { call, first: event, last: event, level: stack.length };
        stack.push(stretch);
        latest.set(call, stretch);
        if (stretch.level < LanesView.MAX_LEVELS) this.stretches.push(stretch);
        if (before && call.instance) this.hops.push([before, stretch]);
      } else {
        stack.length = before.level + 1;
      }
      for (const open of stack.slice(0, LanesView.MAX_LEVELS)) open.last = event;
      stack[stack.length - 1].last = event;
      if (["return", "unwind", "suspend", "destroy"].includes(kind)) stack.pop();
    }
  }

  get width() {
    return this.canvas.clientWidth - LanesView.LABEL_WIDTH - 12;
  }

  /** @returns {(event: TraceEvent, offset?: number) => number} */
  scale() {
    const { width, view: { from, size }, lastTime } = this;
    const [isByTime, count] = [this.byTime.checked, this.trace.events.length];
    return (event, offset = 0) => LanesView.LABEL_WIDTH
      + (width * ((isByTime ? event.time / lastTime : (event.index + offset) / count) - from)) / size;
  }

  /** @param {Stretch} stretch */
  topOf({ first, level }) {
    return first.thread * this.laneHeight + 5 + Math.min(level, this.levels - 1) * LanesView.LEVEL_HEIGHT;
  }

  shownHops() {
    const { hops, current } = this;
    return hops.length <= LanesView.MAX_ARROWS ? hops : hops.filter(([from]) => from.call === current.call);
  }

  /**
   * Where the arrow that was clicked leads. The current coroutine's lie on top.
   * @param {MouseEvent} click
   */
  hopNear({ offsetX, offsetY }) {
    const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    const xOf = this.scale();
    pen.lineCap = "round";
    for (const [width, isCurrent] of [[3, true], [10, true], [3, false], [10, false]]) {
      pen.lineWidth = Number(width);
      const hit = this.shownHops().find((hop) => (hop[0].call === this.current.call) === isCurrent
        && pen.isPointInStroke(this.arrowOf(xOf, hop).curve, offsetX, offsetY));
      if (hit) return hit[1].first;
    }
    return undefined;
  }

  /** @param {MouseEvent} click */
  eventNear({ offsetX, offsetY }) {
    const xOf = this.scale();
    // Many events share a pixel, and the current call is drawn over the others.
    const own = this.stretches.find((stretch) => stretch.call === this.current.call && stretch.call.instance
      && Math.abs(this.topOf(stretch) + LanesView.LEVEL_HEIGHT / 2 - offsetY) <= LanesView.LEVEL_HEIGHT / 2
      && Math.abs(xOf(stretch.first, 0.5) - offsetX) <= 3);
    if (own) return own.first;
    /** @type {(event: TraceEvent) => number} */
    const distance = (event) => Math.abs(xOf(event, 0.5) - offsetX);
    const onLane = this.trace.events.filter(({ thread }) => thread === Math.floor(offsetY / this.laneHeight));
    return onLane.reduce((best, event) => (distance(event) < distance(best) ? event : best), onLane[0]);
  }

  /** @param {WheelEvent} wheel */
  zoom(wheel) {
    const share = (wheel.offsetX - LanesView.LABEL_WIDTH) / this.width;
    if (share < 0) return;
    wheel.preventDefault();
    const size = Math.min(1, Math.max(1e-7, this.view.size * 1.002 ** wheel.deltaY));
    const from = this.view.from + share * (this.view.size - size) + (size * wheel.deltaX) / this.width;
    this.view = { from: Math.min(Math.max(from, 0), 1 - size), size };
    this.draw();
  }

  /** @param {TraceEvent} current */
  show(current) {
    this.current = current;
    const share = (this.scale()(current, 0.5) - LanesView.LABEL_WIDTH) / this.width;
    if (share < 0 || share > 1) this.view.from += (share - 0.5) * this.view.size;
    this.draw();
  }

  draw() {
    const pen = prepareCanvas(this.canvas);
    const xOf = this.scale();
    const { call, thread } = this.current;
    this.lanes.forEach(({ id }, lane) => {
      pen.fillStyle = themeColor(lane === thread ? "ink" : "faint");
      pen.fillText(`thread ${id}`, 12, (lane + 0.5) * this.laneHeight);
    });
    pen.rect(LanesView.LABEL_WIDTH, 0, this.width, this.canvas.clientHeight);
    pen.clip();
    this.drawBackdrop(pen, xOf);
    this.drawStretches(pen, xOf, this.stretches.filter((stretch) => stretch.call === call), themeColor("own-call"));
    for (const hop of this.shownHops()) this.drawHop(pen, xOf, hop);
    this.drawCursor(pen, xOf);
  }

  /**
   * An event whose place among the other threads' is not known is a band on its own lane.
   * @param {CanvasRenderingContext2D} pen
   * @param {ReturnType<LanesView["scale"]>} xOf
   */
  drawCursor(pen, xOf) {
    const { current, order, canvas } = this;
    const left = xOf(current, 0.5) - 1;
    pen.strokeStyle = pen.fillStyle = themeColor("accent");
    if (!order.isUnordered(current)) {
      pen.fillRect(left, 0, 2, canvas.clientHeight);
      return;
    }
    const latest = order.upperBound(current);
    const right = Math.min(latest ? xOf(latest, 0.5) + 1 : Infinity, canvas.clientWidth);
    pen.lineWidth = 2;
    pen.setLineDash([4, 3]);
    pen.strokeRect(Math.max(left, 0), current.thread * this.laneHeight + 2, right - Math.max(left, 0), this.laneHeight - 4);
  }

  /**
   * All the stretches. Stepping does not change them, so their pixels are kept.
   * @param {CanvasRenderingContext2D} pen
   * @param {ReturnType<LanesView["scale"]>} xOf
   */
  drawBackdrop(pen, xOf) {
    const { canvas, backdrop } = this;
    if (canvas.width === 0) return;
    const paper = themeColor("paper");
    const key = JSON.stringify([this.view, this.byTime.checked, canvas.width, paper]);
    if (key === this.backdropKey) {
      pen.drawImage(backdrop, 0, 0, canvas.clientWidth, canvas.clientHeight);
      return;
    }
    pen.fillStyle = paper;
    this.lanes.forEach((_, lane) =>
      pen.fillRect(LanesView.LABEL_WIDTH, lane * this.laneHeight + 2, this.width, this.laneHeight - 4));
    this.drawStretches(pen, xOf, this.stretches, themeColor("other-call"));
    [backdrop.width, backdrop.height, this.backdropKey] = [canvas.width, canvas.height, key];
    backdrop.getContext("2d")?.drawImage(canvas, 0, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {ReturnType<LanesView["scale"]>} xOf
   * @param {Stretch[]} stretches
   * @param {string} tone A saturation and a lightness.
   */
  drawStretches(pen, xOf, stretches, tone) {
    const rightEdge = this.canvas.clientWidth;
    /** @type {Map<number, number>} How far each row is drawn, so that no pixel is drawn twice. */
    const drawn = new Map();
    for (const stretch of stretches) {
      const { call, first, last } = stretch;
      const [left, right] = [Math.max(xOf(first, 0.5), LanesView.LABEL_WIDTH), xOf(last, 0.5)];
      const top = this.topOf(stretch);
      if (right < left || left > rightEdge || right < (drawn.get(top) ?? 0)) continue;
      const width = Math.max(Math.min(right, rightEdge) - left, 1.5);
      drawn.set(top, left + width + 1);
      const hue = [...call.name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 0);
      pen.fillStyle = `hsl(${hue} ${tone})`;
      pen.fillRect(left, top, width, LanesView.LEVEL_HEIGHT - 1);
      pen.fillStyle = themeColor("ink");
      if (width > 20 && pen.measureText(call.name).width < width - 6)
        pen.fillText(call.name, left + 4, top + LanesView.LEVEL_HEIGHT / 2);
    }
  }

  /**
   * @param {ReturnType<LanesView["scale"]>} xOf
   * @param {[Stretch, Stretch]} hop
   */
  arrowOf(xOf, [from, to]) {
    const [fromX, toX] = [xOf(from.last, 0.5), xOf(to.first, 0.5)];
    const [fromY, toY] = [from, to].map((stretch) => this.topOf(stretch) + LanesView.LEVEL_HEIGHT / 2);
    const reach = fromY === toY ? Math.min(24, (toX - fromX) / 3) : 16;
    const sag = fromY === toY && reach > 8 ? 20 : 0;
    const curve = new Path2D();
    curve.moveTo(fromX, fromY);
    curve.bezierCurveTo(fromX + reach, fromY + sag, toX - reach - 4, toY + sag, toX - 4, toY);
    return { curve, head: new Path2D(`M ${toX + 1} ${toY} l -7 -3.5 v 7 z`) };
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {ReturnType<LanesView["scale"]>} xOf
   * @param {[Stretch, Stretch]} hop
   */
  drawHop(pen, xOf, hop) {
    const { curve, head } = this.arrowOf(xOf, hop);
    const isCurrent = hop[0].call === this.current.call;
    pen.strokeStyle = pen.fillStyle = themeColor(isCurrent ? "keyword" : "faint");
    pen.lineWidth = isCurrent ? 1.5 : 0.75;
    pen.stroke(curve);
    pen.fill(head);
  }
}
