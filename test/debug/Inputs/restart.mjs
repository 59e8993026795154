import assert from "node:assert/strict";
import { Debugger, lineOf } from "./debugger.mjs";

const source = process.argv[3];
const debug = await Debugger.connect();
const changed = new Map();
debug.on("breakpoint", ({ body }) => changed.set(body.breakpoint.id, body.breakpoint));

// Before the launch, each filter gets a breakpoint, which the launch verifies.
const { breakpoints: early } = await debug.ask("setExceptionBreakpoints", { filters: ["throw"] });
assert.deepEqual(early.map(({ verified }) => verified), [false]);
await debug.launchRequest({ trace: "one" });
await debug.go("configurationDone");
assert(changed.get(early[0].id).verified);
assert.equal(await debug.watch("given"), "11");

await debug.breakAt(source, "given = count");
const [add] = await debug.breakAt(source, "add");
await debug.breakOnWrite("given");

await assert.rejects(debug.ask("restart", { arguments: { trace: "missing" } }), /missing/);
assert.equal(await debug.watch("given"), "11");

changed.clear();
await debug.go("restart", { arguments: { trace: "two", start: "first" } });
assert.equal(debug.stopped.reason, "entry");
assert.deepEqual([...changed.values()].map(({ verified }) => verified), [true, true, false]);
assert.equal(await debug.go("continue"), `main:${lineOf(source, "throw")}`);
assert.deepEqual(debug.stopped.hitBreakpointIds, [early[0].id]);
assert.equal(await debug.go("continue"), `main:${lineOf(source, "add")}`);
assert.deepEqual(debug.stopped.hitBreakpointIds, [add.id]);
assert.equal(await debug.watch("given"), "2");
await debug.stop();
