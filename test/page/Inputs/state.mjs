import assert from "node:assert/strict";
import { test } from "node:test";
import { boxOf, click, open, page, press, search, text, texts } from "./visitor.mjs";

const writes = async () => (await texts("#history .row")).map((row) => row.replace(/ (during|Store::).*/, ""));

test("a variable has what a callee stored, and an element only its own writes", async () => {
  await open("whole.html");
  await search("last = 2");
  await click("#variables .row", "this->stock", ".twisty");
  await click("#variables .row", "this->counts", ".twisty");
  const rows = await texts("#variables .row");
  for (const row of ["this->visits = 21", "[7] = 500", "[2] = 22"]) assert(rows.includes(row), `${row} in ${rows}`);
  await click(".tabs button", "Writes");
  await click("#variables .row:not([aria-expanded])", "[7] = 500");
  assert.deepEqual(await writes(), ["this->stock = [{first=7, second=0}]", "this->stock[7] = 500"]);
  await click("#variables .row:not([aria-expanded])", "[2] = 22");
  assert.deepEqual(await writes(), ["this->counts = [0, 0, 0]", "this->counts[2] = 22"]);
  await click("#variables .row", "this->visits");
  assert.deepEqual(await writes(), ["this->visits = 20", "this->visits = 21"]);
});

test("Why is about the value on screen, and a key about the row with the focus", async () => {
  await open("whole.html");
  await search("last = 1");
  await press("v", "End", "y");
  assert.equal(await text("#details-note"), "Where this->visits = 11 came from");
  await search("visits = 20");
  assert.equal(await text("#details-note"), "Where this->visits = 20 came from");
});

test("an address opens the history of the same call", async () => {
  await open("whole.html");
  await search("last = 1");
  await press("h");
  await search("last = 2");
  await search("done");
  const rows = await texts("#history .row");
  assert.match(rows[0], /last = 2/);
  const event = /event (\d+)/.exec(await text("#position"))[1];
  await page.waitForFunction((wanted) => location.hash.startsWith(`#event=${wanted}&`), {}, event);
  await page.reload();
  assert.deepEqual(await texts("#history .row"), rows);
});

test("a place is a whole line number, and a line of the source is a real moment", async () => {
  await open("whole.html");
  await search("store.cpp:2");
  assert.equal(await text("#matches"), "0 found");
  await open("whole.html");
  await search("10 * round");
  assert.match(await text("#stack .row"), /^Store::fill\(round=1\)/);
  await search("Elements of a member");
  assert.deepEqual(await texts("#stack .row"), []);
});

test("a phone that is held sideways reaches the variables and the history", async () => {
  await open("whole.html", { width: 844, height: 390 });
  await search("last = 1");
  await click("#variables .row", "this->visits");
  for (const pane of ["#variables", "#history"]) assert((await boxOf(pane)).height > 60, pane);
  assert.equal((await texts("#history .row")).length, 1);
});
