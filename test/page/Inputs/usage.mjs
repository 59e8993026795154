import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { boxOf, click, open, page, press, program, search, text, texts } from "./visitor.mjs";

const lines = readFileSync(new URL("service.cpp", import.meta.url), "utf8").split("\n");
const placeOf = (code) => `service.cpp:${lines.findIndex((line) => line.includes(code)) + 1} `;
const eventNumber = async () => Number(/event ([\d,]+)/.exec(await text("#position"))[1].replaceAll(",", ""));

/** The elements that show less than they hold, with no way to scroll to the rest. */
const cutElements = () => page.$$eval("body *", (all) => all
  .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1 && each.matches(".row, .line, #event, #position"))
  .map((each) => each.textContent));

test("search finds what is on screen", async () => {
  await open("whole.html");
  for (const [query, expected] of [
    ["handle(id=617)", /enter handle/], ["weigh", /enter weigh/], ["return 70617", /return 70617/],
    ["weigh(id=617) -> 70617", /enter weigh/], ["label=fragile glass", /fragile glass/],
    ["total 100 → 200", /total 100 → 200/], ["With an argument", /it crashes/],
  ]) {
    await search(query);
    assert.match(await text("#event"), expected, query);
  }
});

test("Enter goes on from where the page stands, through each match of a call", async () => {
  await open("whole.html");
  await search("step");
  assert.match(await text("#event"), /step = 1/);
  await press("Enter");
  assert.match(await text("#event"), /step 1 → 2/);
  await press("ArrowRight", "ArrowRight", "Enter");
  assert.match(await text("#event"), /step 2 → 3/);
  assert.equal(await text("#matches"), "3 of 4");
});

test("values are whole at 1366 by 768, and open as trees", async () => {
  await open("whole.html");
  await search("cells[39]");
  await search("cell = 40");
  assert.deepEqual(await cutElements(), []);
  await click("#variables .row", "parcel", ".twisty");
  await click("#variables .row", "▸size", ".twisty");
  await click("#variables .row", "cells", ".twisty");
  const rows = await texts("#variables .row");
  for (const row of ["height = 20", "[0] = 0", "[17] = 289", "[39] = 1521"]) assert(rows.includes(row), row);
  assert(rows.some((row) => row.endsWith('the time and the weather"')));
  assert.deepEqual(await cutElements(), []);
});

test("panes are resized by the mouse and by the keys", async () => {
  await open("whole.html");
  const before = await boxOf("#values-pane");
  await page.mouse.move(before.x, 300);
  await page.mouse.down();
  await page.mouse.move(before.x - 200, 300);
  await page.mouse.up();
  assert.equal(Math.round((await boxOf("#values-pane")).width - before.width), 200);
  const { width } = await boxOf("#calls-pane");
  await page.focus("#calls-pane .splitter");
  await press("ArrowLeft");
  assert.equal(Math.round(width - (await boxOf("#calls-pane")).width), 32);
});

test("at phone width each pane has the whole width, and the steps are in reach", async () => {
  await open("whole.html", { width: 390, height: 760 });
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  for (const pane of ["#calls-pane", "#source-pane", "#values-pane"]) assert((await boxOf(pane)).width > 360, pane);
  const { bottom, height } = await boxOf("nav button");
  assert(bottom <= 760 && height >= 44);
  await click("nav button", "step");
  assert.equal(await eventNumber(), 2);
  assert.deepEqual(await cutElements(), []);
});

test("the keyboard reaches variables and history, and leaves the search box", async () => {
  await open("whole.html");
  await search("cell = 0");
  const found = await eventNumber();
  await press("ArrowRight");
  assert.equal(await eventNumber(), found + 1);
  await press("v", "Home", "ArrowRight", "ArrowDown", "ArrowDown", "Enter", "h", "Home", "Enter");
  assert.equal(await text("#details-note"), "parcel.size in pack");
  assert.match(await text("#event"), /parcel/);
  const stored = await eventNumber();
  await press("Escape", "ArrowRight");
  assert.equal(await eventNumber(), stored + 1);
});

test("all text has a contrast of 4.5, and of 6 in dark mode", { skip: program !== "chromium" }, async () => {
  for (const [value, least] of [["dark", 6], ["light", 4.5]]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    await open("crash.html");
    await search("step = 2");
    await click(".line .chip", "step");
    const poor = await page.$$eval("body *:not(script)", (all, least) => {
      const luminance = (color) => color.match(/[\d.]+/g).slice(0, 3).map((part) => part / 255)
        .map((part) => (part < 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
        .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
      const paperOf = (each) => (getComputedStyle(each).backgroundColor.endsWith(", 0)")
        ? paperOf(each.parentElement) : getComputedStyle(each).backgroundColor);
      return all.filter((each) => {
        const ratio = luminance(getComputedStyle(each).color) / luminance(paperOf(each));
        return each.textContent && (Math.max(ratio, 1 / ratio) < least || getComputedStyle(each).opacity < 1);
      }).map((each) => each.textContent);
    }, least);
    assert.deepEqual(poor, [], value);
  }
});

test("a time that is only a bound says so, and no step misorders it", async () => {
  await open("whole.html");
  await search("*billed = 899");
  const timeIn = (words) => {
    const [, amount, unit] = [...words.matchAll(/([\d.]+) (ns|µs|ms|s)/g)].at(-1);
    return amount * 1000 ** ["ns", "µs", "ms", "s"].indexOf(unit);
  };
  const workersEnd = timeIn(await text("#position"));
  await search("joined");
  const position = await text("#position");
  assert.match(position, /between .* and .*order among threads unknown|\d (µs|ms|s)$/);
  assert(timeIn(position) >= workersEnd, position);
  const thread = /thread \d+/.exec(position)[0];
  await press("ArrowRight");
  assert((await text("#position")).includes(thread));
  await search("resume");
  await press("ArrowLeft");
  assert.doesNotMatch(await text("#event"), /joined/);
});

test("a click on a hop's arrow stays in its request", async () => {
  await open("whole.html");
  await search("handle(id=617)");
  // The current request's arrows are the only pixels of this colour.
  const points = await page.$eval("#lanes", (canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const all = Array.from({ length: data.length / 4 }, (_, at) => at)
      .filter((at) => data[4 * at] === 0x8a && data[4 * at + 2] === 0xc0).map((at) => [at % width, Math.floor(at / width)]);
    return [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => all[Math.floor(share * all.length)]);
  });
  const { x, y } = await boxOf("#lanes");
  for (const [right, down] of points) {
    await page.mouse.click(x + right, y + down);
    assert.match(await text("#event"), /resume/);
    assert.match(await text("#stack .row"), /^handle\(id=617/);
  }
});

test("caller goes to the line of the call", async () => {
  await open("whole.html");
  await search("weigh(id=617)");
  await press("u");
  assert((await text("#event")).startsWith(placeOf("weigh(id);")), await text("#event"));
  await press("ArrowRight");
  assert.match(await text("#event"), /enter weigh/);
});

test("a history stays in another function, and the address keeps it with all calls", async () => {
  await open("whole.html");
  await search("handle(id=617)");
  await search("total 0 → 100");
  await click(".line.current .chip", "total");
  await press("ArrowRight");
  assert.match(await text("#event"), /enter weigh/);
  assert.equal((await texts("#history .row")).length, 3);
  await page.click("#all-calls");
  await page.waitForFunction(() => new URLSearchParams(location.hash).has("all"));
  const rows = await texts("#history .row");
  await page.reload();
  assert(await page.$eval("#all-calls", (box) => box.checked));
  assert(rows.length > 3 && (await texts("#history .row")).length === rows.length);
  assert.match(await text("#event"), /enter weigh/);
});

test("a member has a history and a plot, and every write to it is found", async () => {
  await open("whole.html");
  await search("cell = 0");
  await click("#variables .row", "parcel", ".twisty");
  await click("#variables .row", "▸size", ".twisty");
  await click("#variables .row", "height = 20");
  assert.deepEqual((await texts("#history .row")).map((row) => /(\d+)\D*$/.exec(row)[1]), ["4", "5", "7", "10", "20"]);
  assert((await boxOf("#plot")).height > 0);
  await click(".tabs button", "Writes");
  assert.equal((await texts("#history .row")).filter((row) => row.startsWith("size->height")).length, 3);
  await click("#history .row", "size->height = 7");
  assert.match(await text("#stack .row"), /^grow\(.*by=2/);
  await click(".tabs button", "Why");
  assert.match(await text("#details-note"), /--lstrace-flow/);
});

test("it says that the trace ends in a crash, and that it is an excerpt", async () => {
  await open("whole.html");
  assert.deepEqual(await texts("#excerpt, #ending"), ["", ""]);
  await open("crash.html");
  assert.match(await text("#ending"), /fail.*crashed|crashed.*fail/);
  assert.match(await text("#excerpt"), /an excerpt/);
});

test("a held key stays within the browsers' limit on changes of the address", async () => {
  await open("whole.html");
  const { changes, seconds } = await page.evaluate(() => {
    let changes = 0;
    const [replace, start] = [history.replaceState, performance.now()];
    history.replaceState = (...given) => ++changes && replace.apply(history, given);
    for (let left = 120; left--; ) dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return { changes, seconds: (performance.now() - start) / 1000 };
  });
  assert(changes <= 1 + (seconds * 100) / 30);
  await page.waitForFunction(() => location.hash === "#event=121");
});
