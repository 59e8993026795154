import assert from "node:assert/strict";
import { test } from "node:test";
import { click, open, press, search, text, texts } from "./visitor.mjs";

const steps = async () => (await texts("#sources .row")).map((row) => row.replace(/^▾| \w+ flow\.c:\d+$/g, ""));

test("a click on a value shows its sources, and no other member's", async () => {
  await open("whole.html");
  await press("End");
  await click(".tabs button", "Why");
  await click(".line .chip", "area");
  assert.deepEqual(await steps(), [
    "area = 49", "return 49", "side = 7", "copy = {width=7, height=9}", "size.width = 7", "base = 6 a constant",
  ]);
  await click("#sources .row", "size.width");
  assert.match(await text("#event"), /size\.width = 7/);
});

test("a source that the filters left out is named", async () => {
  await open("excerpt.html");
  await search("return=49");
  await press("y");
  assert.match((await steps()).at(-1), /main flow\.c:\d+, which is not in this page/);
});
