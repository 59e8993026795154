// Solves a bug of docs/guide/questions.md or editor.md through the protocol alone.
import assert from "node:assert/strict";
import { Debugger, lineOf } from "./debugger.mjs";

const [, , , puzzle, source] = process.argv;
const at = (name, text) => `${name}:${lineOf(source, text)}`;

const solutions = {
  async billing() {
    const debug = await Debugger.open("trace", { start: "first" });
    await debug.breakAt(source, ["co_await fetch_price", "id == 617"]);
    await debug.go("continue");
    await debug.breakAt(source);
    const totals = [];
    while (totals.length < 3) {
      const place = await debug.go("next");
      const { id, total } = await debug.locals();
      assert.equal(id, "617");
      if (place === at("handle", "asio::post")) totals.push(total);
    }
    assert.deepEqual(totals, ["100", "300", "540"]);
    await debug.go("stepBack");
    assert.equal(await debug.go("stepBack"), at("handle", "co_await fetch_price"));
    await debug.go("stepIn");
    while (await debug.go("next") !== at("fetch_price", "price = table[item]"));
    const { id, item, attempt } = await debug.locals();
    assert.deepEqual([id, item, attempt], ["617", "2", "1"]);
    await debug.go("stepOut");
    assert.equal(await debug.go("next"), at("handle", "total += price"));
    assert.equal(await debug.watch("id * 1000 + price"), "617240");
    return debug;
  },

  async crash() {
    const debug = await Debugger.open("trace");
    assert.deepEqual(debug.frames.map(({ name }) => name), ["drain", "main"]);
    assert.match(debug.stopped.text, /crashed/);
    assert.equal((await debug.locals()).batch, "1073741823");
    assert.equal((await debug.locals(debug.frames[1])).seq, "3000003");
    await debug.breakAt(source, ["return batch", "batch == 1073741823"]);
    await debug.go("reverseContinue");
    assert.deepEqual(await debug.locals(),
      { seq: "3000000", capacity: "4096", used: "4100", room: "4294967292", batch: "1073741823" });
    await debug.go("reverseContinue");
    assert.equal(debug.stopped.reason, "gap");
    assert.match(debug.stopped.text, /ring/);
    return debug;
  },

  async ledger() {
    const debug = await Debugger.open("trace");
    await debug.breakAt(source, ["return cents", "digits != 2"]);
    await debug.go("reverseContinue");
    const { field, digits, frac, cents } = await debug.locals();
    assert.deepEqual([field, digits, frac, cents], ['"12.5"', "1", "5", "1205"]);
    assert.equal(await debug.watch("ledger.lines + 1", debug.frames[1]), "137421");
    return debug;
  },

  async pool() {
    const debug = await Debugger.open("trace");
    assert.equal(debug.frames[0].name, "send_to");
    const { client } = await debug.open(await debug.scope());
    assert.equal((await debug.values(client)).link, "null");
    await debug.breakOnWrite("link", client);
    await debug.go("reverseContinue");
    assert.equal(debug.stopped.reason, "data breakpoint");
    assert.deepEqual([debug.frames[0].name, debug.frames[0].line], ["sweep", lineOf(source, "link = NULL")]);
    return debug;
  },

  async timeout() {
    const debug = await Debugger.open("trace");
    await debug.breakAt(source, "return limits.timeout_ms");
    await debug.go("reverseContinue");
    await debug.breakOnWrite("timeout_ms", (await debug.open(await debug.scope())).limits);
    assert.equal(await debug.go("reverseContinue"), at("reset_counters", "*counter = 0"));
    assert.equal(debug.stopped.reason, "data breakpoint");
    assert.deepEqual(debug.frames.map(({ name }) => name), ["reset_counters", "on_tick", "run_session", "main"]);
    assert.equal((await debug.locals(debug.frames[1])).tick, "7000");
    assert.equal(await debug.watch("limits.timeout_ms", debug.frames[2]), "0");
    await debug.go("stepBack");
    assert.equal(await debug.watch("limits.timeout_ms", debug.frames[2]), "3000");
    return debug;
  },
};

await (await solutions[puzzle]()).stop();
