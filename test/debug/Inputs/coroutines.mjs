import assert from "node:assert/strict";
import { Debugger, lineOf } from "./debugger.mjs";

const source = process.argv[3];
const debug = await Debugger.open("trace", { start: "first" });
const suspended = async () => (await debug.ask("threads")).threads.filter(({ name }) => name.endsWith("suspended"));

// Stepping over an await stays in the instance, on whichever thread.
await debug.breakIn({ name: "serve", condition: "id == 2" });
await debug.go("continue");
await debug.breakIn();
const [totals, threads] = [new Set(), new Set()];
while (await debug.go("next") !== `serve:${lineOf(source, "total += 100")}`) {
  const { id, total } = await debug.locals();
  assert.equal(id, "2");
  totals.add(total ?? "none");
  threads.add(debug.stopped.threadId);
}
assert.equal(threads.add(debug.stopped.threadId).size, 3);
assert.deepEqual([...totals].slice(-2), ["2", "12"]);
while (await debug.go("stepBack") !== `serve:${lineOf(source, "child(id == 2")}`);
assert.deepEqual(await debug.locals(), { id: "2", total: "2" });

// Each suspended coroutine is a stack of its own, and can be stepped.
const waiting = await suspended();
assert.deepEqual(waiting.map(({ name }) => name).sort(),
  ["child(amount=1), suspended", "forgotten(id=3), suspended", "serve(id=1), suspended"]);
const threadId = waiting.find(({ name }) => name.startsWith("serve")).id;
const [frame, ...others] = await debug.stack(threadId);
assert.deepEqual([await debug.locals(frame), others], [{ id: "1", total: "11" }, []]);
assert.equal(await debug.go("next", { threadId }), `serve:${lineOf(source, "total += 100")}`);
assert.equal((await debug.locals()).id, "1");
await debug.go("continue");
assert.deepEqual((await suspended()).map(({ name }) => name), ["forgotten(id=3), suspended"]);
await debug.stop();
