// Lets the mouse, a finger or the keyboard move the edges between the panes.
/* exported makeResizable */

/**
 * A splitter names the pane that it sizes, and the edge of that pane that it lies on.
 * @param {HTMLElement} splitter
 * @param {() => void} onResize
 */
function makeResizable(splitter, onResize) {
  const { pane = "", edge = "" } = splitter.dataset;
  const isUpright = edge === "left" || edge === "right";
  const sign = edge === "left" || edge === "top" ? -1 : 1;
  const size = () => document.getElementById(pane)?.getBoundingClientRect()[isUpright ? "width" : "height"] ?? 0;
  /** @type {(pixels: number) => void} */
  const resize = (pixels) => {
    const share = Math.min(Math.max((100 * pixels) / (isUpright ? innerWidth : innerHeight), 4), 70);
    document.body.style.setProperty(`--${pane}`, `${share}${isUpright ? "vw" : "vh"}`);
    splitter.setAttribute("aria-valuenow", share.toFixed());
    onResize();
  };

  splitter.tabIndex = 0;
  splitter.setAttribute("role", "separator");
  splitter.setAttribute("aria-orientation", isUpright ? "vertical" : "horizontal");
  splitter.addEventListener("pointerdown", (down) => {
    const start = size();
    splitter.setPointerCapture(down.pointerId);
    splitter.onpointermove = (move) =>
      resize(start + sign * (isUpright ? move.clientX - down.clientX : move.clientY - down.clientY));
  });
  splitter.addEventListener("lostpointercapture", () => (splitter.onpointermove = null));
  splitter.addEventListener("keydown", (press) => {
    const way = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(press.key);
    if (way < 0) return;
    press.preventDefault();
    press.stopPropagation();
    resize(size() + sign * (way ? 32 : -32));
  });
}
