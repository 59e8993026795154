import assert from "node:assert/strict";
import { test } from "node:test";
import { click, open, text } from "./visitor.mjs";

test("the page opens at the failure, and leads to its causes", async () => {
  await open("page.html");
  assert.match(await text("#failure"), /^pool\.c:21: The program crashed with SIGSEGV/);
  assert.match(await text("#event"), /^pool\.c:21/);
  await click("#failure button", "pool.c:16");
  assert.match(await text("#event"), /client->link = null/);
});
