import assert from "node:assert/strict";
import { Debugger, lineOf } from "./debugger.mjs";

const source = process.argv[3];
const at = (name, text) => `${name}:${lineOf(source, text)}`;
const debug = await Debugger.open("trace");

async function runTo(place) {
  await debug.breakAt(source);
  await debug.go("reverseContinue");
  await debug.breakAt(source, place);
  await debug.go("continue");
  await debug.breakAt(source);
}

// Either end is a stop, and ends nothing.
assert.equal(debug.frames[0].line, lineOf(source, "last"));
assert.equal(await debug.go("continue"), at("main", "last"));
assert.equal(await debug.go("reverseContinue"), at("main", "first"));
assert.equal(await debug.go("stepBack"), at("main", "first"));
assert.deepEqual(await debug.locals(), {});

// At a line, values are as they were before it ran.
assert.equal(await debug.go("next"), at("main", "call"));
assert.equal(await debug.go("stepIn"), at("twice", "double"));
assert.deepEqual(await debug.locals(), { number: "1" });
assert.equal(debug.frames[1].line, lineOf(source, "call"));
assert.equal(await debug.go("stepBack"), at("main", "call"));
await debug.go("stepIn");
assert.equal(await debug.go("stepOut"), at("main", "call"));
assert.deepEqual(await debug.values(await debug.scope("Returned")), { "twice()": "2" });
assert.deepEqual(await debug.locals(), { count: "1" });
await debug.go("next");
assert.deepEqual(await debug.locals(), { count: "2" });
assert.equal(await debug.go("stepBack", { granularity: "instruction" }), at("twice", "doubled"));

// Line, conditional and function breakpoints.
const [loop, moved, bad, outside] = await debug.breakAt(source,
  ["loop", "round == 2"], "try {", ["add", "cuont == 1"], "#include <map>");
assert.equal(moved.line, lineOf(source, "melon"));
assert.match(bad.message, /cuont/);
assert.deepEqual([loop.verified, bad.verified, outside.verified], [true, false, false]);
assert.equal(await debug.go("continue"), at("main", "loop"));
assert.deepEqual(debug.stopped.hitBreakpointIds, [loop.id]);
assert.deepEqual(await debug.locals(), { count: "3", round: "2" });
await debug.breakAt(source);
await debug.breakIn({ name: "Cart::add", condition: "item.price > 50" });
assert.equal(await debug.go("continue"), at("Cart::add", "push"));
assert.equal(debug.stopped.reason, "function breakpoint");
assert.equal(await debug.watch("item.name"), '"melon"');
await debug.breakIn();

// Exceptions.
await debug.ask("setExceptionBreakpoints", { filters: ["throw", "catch"] });
assert.equal(await debug.go("continue"), at("Cart::add", "throw"));
assert.equal((await debug.ask("exceptionInfo", { threadId: debug.stopped.threadId })).exceptionId, "std::length_error");
assert.equal(await debug.go("continue"), at("main", "catch"));
await debug.ask("setExceptionBreakpoints", { filters: [] });

// Trees. What is cut says so.
await runTo("add");
const locals = await debug.open(await debug.scope());
assert(!("round" in locals));
assert.deepEqual(await debug.values(locals.pear), { name: '"pear"', price: "40" });
assert.deepEqual(await debug.values(locals.stock), { '["fig"]': "2", '["pear"]': "3" });
assert.match(locals.many.value, /\.\.\..*\(500 long\)/);
const elements = await debug.values(locals.many);
assert.deepEqual([elements["[0]"], elements["..."], elements["[499]"]], ["7", "<not recorded>", "7"]);
assert.equal(await debug.watch("many[300]"), "<not recorded>");
await assert.rejects(debug.watch("nobody"), /'nobody' has no recorded value/);

// Members come from the stores of every call.
await runTo("read");
const members = await debug.open(await debug.scope());
assert.deepEqual(await debug.values(members.this), { prices: "[1]", total: "39", limit: "100" });
assert.equal(await debug.watch("total"), "39");
assert.equal(await debug.watch("cart->limit - cart->total", debug.frames[1]), "61");
await debug.breakOnWrite("total", members.this);
assert.equal(await debug.go("reverseContinue"), at("Cart::discount", "discount"));
assert.equal(await debug.go("reverseContinue"), at("Cart::add", "sum"));
assert.equal(await debug.watch("this->total"), "40");
await debug.ask("setDataBreakpoints", { breakpoints: [] });

// Another thread writes behind a reference.
await runTo("settled");
assert.match(await debug.watch("account.balance"), /^(70|100 \(may be out of date\))$/);
await debug.go("stepOut");
await debug.breakOnWrite("account->balance");
const main = debug.stopped.threadId;
assert.equal(await debug.go("reverseContinue"), at("pay", "pay"));
assert.notEqual(debug.stopped.threadId, main);
assert.equal((await debug.ask("threads")).threads.length, 2);
assert.equal(await debug.watch("account->balance"), "70");
assert.equal(await debug.go("reverseContinue"), at("main", "open"));
await debug.ask("setDataBreakpoints", { breakpoints: [] });
await debug.go("continue");
assert.deepEqual(await debug.values(await debug.scope("Globals")), { visitors: "1" });

await assert.rejects(debug.ask("setVariable", { variablesReference: 1, name: "count", value: "0" }), /a recording/);
await debug.stop();

// An editor may set its breakpoints before it launches, and count lines from 0.
const early = await Debugger.connect({ linesStartAt1: false });
const line = lineOf(source, "double") - 1;
await early.ask("setBreakpoints", { source: { path: source }, breakpoints: [{ line }] });
await early.ask("configurationDone");
const verifying = early.waitForEvent("breakpoint");
await early.go("launch", { trace: "trace" });
assert((await verifying).body.breakpoint.verified);
assert.equal(await early.go("reverseContinue"), `twice:${line}`);
await early.stop();
