import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";

const [lstrace, revision] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" },
  { versionNegotiation: { mode: revision >= "2026" ? { pin: revision } : "legacy" } });
client.onerror = (error) => assert.fail(error);
const transport = new StdioClientTransport({ command: lstrace, args: ["mcp"] });
await client.connect(transport);
assert.equal(client.getNegotiatedProtocolVersion(), revision);
assert.match(client.getInstructions(), /lstrace-clang\+\+[^]*LSTRACE_OPTIONS/);

async function call(name, given, isError, options) {
  const result = await client.callTool({ name, arguments: given }, options);
  const [{ text }] = result.content;
  assert.equal(result.isError, isError, text);
  assert(text.length <= 10_000);
  return text;
}
const ask = (name, given) => call(name, given, false);
const refusal = (name, given) => call(name, given, true);
const printed = (...words) => execFileSync(lstrace, words, { encoding: "utf8" });

// The tools are the commands that only read, with the options that only read.
const tools = new Map((await client.listTools()).tools.map((each) => [each.name, each]));
const argumentsOf = (name) => Object.keys(tools.get(name).inputSchema.properties);
assert.deepEqual([...tools.keys()], ["diff", "exceptions", "explain", "history", "show", "stack", "stats", "versions", "why", "why_not", "writes"]);
for (const { description, annotations } of tools.values()) assert(/\. Use /.test(description) && annotations.readOnlyHint);
assert.deepEqual(argumentsOf("history"), ["full", "function", "json", "page", "path", "trace"]);
assert.deepEqual(tools.get("history").inputSchema.required, ["trace", "function", "path"]);
assert(argumentsOf("show").includes("where") && !argumentsOf("show").includes("follow"));
assert.match(await refusal("exceptions", { trace: "failed", o: "profile" }), /no argument 'o'/);
assert.match(await refusal("exceptions", { trace: ["failed", "-o=profile"] }), /-o=profile.*No such file/);
assert(!existsSync("profile"));
await assert.rejects(client.callTool({ name: "run", arguments: {} }), /no tool 'run'/);

// It explains the failed test, and runs no program.
const explanation = await ask("explain", { trace: "failed" });
assert.match(explanation, /The test Prices.Large failed[^]*cents = 0/);
assert.equal(explanation, printed("explain", "failed"));
assert.match(await ask("explain", { trace: "failed", against: ["passed"], test: "Prices.Large" }), /cents = 0/);
assert.match(await ask("explain", { trace: "passed" }), /^lstrace: /);
assert.match(await refusal("explain", { trace: "./prices" }), /not an lstrace trace/);
await refusal("explain", {});
assert.deepEqual(tools.get("why_not").inputSchema.required, ["trace", "file", "line"]);
assert.match(await ask("why_not", { trace: "failed", file: "prices.cpp", line: 4 }), /rebate/);

// An answer is the command's text, and one call's arguments do not reach the next.
const why = await ask("why", { trace: "failed", function: "checkout", path: "total" });
assert.match(why, /total = 300[^]*cents = 0/);
assert.equal(why, printed("why", "failed", "checkout", "total"));
const [step] = (await ask("why", { trace: "failed", file: "prices.cpp", line: 4, json: true })).split("\n");
assert.match(await ask("stack", { trace: "failed", at: JSON.parse(step).id }), /rebate\(price=300, percent=10\)/);
assert.equal(await ask("stack", { trace: "failed" }), printed("stack", "failed"));
assert.match(await ask("diff", { a: "failed", b: "passed" }), /The runs part/);
assert.match(await ask("show", { trace: "failed", function: "label" }), /text="é\\n\\x1b\[2J/);

// The pages of a long answer add up to the command's text.
const long = { trace: "failed", function: ["checkout"], full: true };
const pages = [];
for (let page = 1; page;) {
  const text = await ask("show", { ...long, page });
  const [footer, next] = text.match(/\[More follows.*"page": (\d+).*$/) ?? [""];
  pages.push(text.replace(footer, ""));
  page = Number(next);
}
assert(pages.length > 3);
assert.equal(pages.join(""), printed("show", "failed", "--function=checkout", "--full"));
assert.match(await refusal("show", { ...long, page: 1000 }), new RegExp(`only ${pages.length} pages`));

// Bad arguments and bad files are results, and the server goes on.
assert.match(await refusal("stack", {}), /stack needs 'trace'/);
assert.match(await refusal("stack", { trace: "missing" }), /missing.*No such file/);
assert.match(await refusal("stack", { trace: "/dev/stdin" }), /stdin/);
assert.match(await refusal("show", { trace: "failed", last: -1 }), /'last' takes a whole number/);
assert.match(await refusal("show", { trace: "failed", depth: 2 ** 40 }), /depth/);
assert.match(await refusal("show", { trace: "failed", where: "total >" }), /where/);
assert.match(await refusal("writes", { trace: "failed", function: "main", address: "0x1" }), /not both/);
const whole = readFileSync("failed");
writeFileSync("damaged", whole.subarray(0, 100));
assert.match(await refusal("stack", { trace: "damaged" }), /cut short/);
writeFileSync("damaged", Buffer.from(whole).fill(0xa5, whole.length >> 1));
assert.match(await ask("stats", { trace: "damaged" }), /damaged/);

// A trace stays open: a change that keeps the file's size and time goes unseen. Any other is seen.
const lastTotal = { trace: "changing", function: "checkout", last: 1 };
copyFileSync("failed", "changing");
utimesSync("changing", 1, 1);
assert.match(await ask("show", lastTotal), /return 300/);
writeFileSync("changing", "garbage!", { flag: "r+" });
utimesSync("changing", 1, 1);
assert.match(await ask("show", lastTotal), /return 300/);
copyFileSync("passed", "changing");
assert.match(await ask("show", lastTotal), /return 0/);

// A stopped worker stands for a query that takes very long, and a killed one for a crash.
const worker = () => Number(readFileSync(`/proc/${transport.pid}/task/${transport.pid}/children`));
const stuck = worker();
process.kill(stuck, "SIGSTOP");
await assert.rejects(call("stats", { trace: "failed" }, false, { timeout: 50 }), /timed out/);
assert.match(await ask("stats", { trace: "failed" }), /checkout/);
assert(!existsSync(`/proc/${stuck}`));
const crashing = worker();
process.kill(crashing, "SIGSTOP");
const doomed = refusal("stats", { trace: "failed" });
await client.listTools(undefined, { cacheMode: "bypass" });
process.kill(crashing, "SIGKILL");
assert.match(await doomed, /has died/);
assert.match(await ask("stats", { trace: "failed" }), /checkout/);

await client.close();
