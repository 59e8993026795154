import assert from "node:assert/strict";
import { Debugger, lineOf } from "./debugger.mjs";

const source = process.argv[3];
const debug = await Debugger.open("trace");
const sourcesOf = async (given) => (await debug.ask("lstraceSources", given)).steps;

const steps = await sourcesOf({ frameId: debug.frames[0].id, name: "area" });
assert.deepEqual(steps.map(({ text }) => text), [
  "area = 49", "return 49", "side = 7", "copy = {width=7, height=9}", "size.width = 7", "base = 6",
]);
assert.equal(steps.at(-1).origin, "constant");
const { variablesReference } = (await debug.open(await debug.scope())).copy;
assert.equal((await sourcesOf({ variablesReference, name: "height" })).at(-1).text, "decoy = 9");

assert.equal(await debug.go("lstraceGoTo", { id: steps[4].id }), `main:${lineOf(source, "width")}`);
assert.equal(await debug.watch("size.width"), "7");
await debug.go("lstraceGoTo", { id: steps[1].id });
assert.deepEqual(await debug.locals(), { side: "7" });
await assert.rejects(debug.ask("lstraceGoTo", { id: "99.0.0" }), /no event/);
await debug.stop();
