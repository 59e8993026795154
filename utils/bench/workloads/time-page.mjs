// Prints, as JSON, the milliseconds that a page takes to open, to step and to search.
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../../../test/page/Inputs/browser.mjs";

const browser = await launchBrowser("chromium");
const page = await browser.newPage();
await page.setViewport({ width: 1366, height: 768 });
await page.goto(pathToFileURL(process.argv[2]).href);
console.log(JSON.stringify(await page.evaluate(() => {
  const open = performance.now();
  const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  const time = (count, action) => {
    const start = performance.now();
    for (let left = count; left--; document.body.getBoundingClientRect()) action();
    return (performance.now() - start) / count;
  };
  press("End");
  press("ArrowUp");
  const history = time(1, () => press("h"));
  const step = time(50, () => press("ArrowLeft"));
  const box = document.getElementById("search");
  box.value = "scaled = 617";
  const search = time(1, () => box.dispatchEvent(new Event("input")));
  return { open, step, history, search };
})));
await browser.close();
