import assert from "node:assert/strict";
import { Debugger } from "./debugger.mjs";

const debug = await Debugger.connect();
let said = "";
debug.on("output", ({ body }) => (said += body.output));
await debug.launchRequest({ trace: "trace", start: "symptom" });
assert.equal(await debug.go("configurationDone"), "send_to:21");
assert.equal(debug.stopped.reason, "goto");
assert.match(said, /pool\.c:21: The program crashed with SIGSEGV/);
assert.match(said, /likely cause \d: pool\.c:16/);
await debug.stop();
