// The protocol's own client, with the words of a person at a debugger.
import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { checkAgainstSchema } from "./schema.mjs";

const MAX_MOVES = 200;
const received = [];
process.once("beforeExit", () => checkAgainstSchema(received));

/** The line that ends in the comment `// name`, or else the first that has the text. */
export function lineOf(path, text) {
  const lines = readFileSync(path, "utf8").split("\n");
  const marked = lines.findIndex((line) => line.endsWith(`// ${text}`));
  const found = marked >= 0 ? marked : lines.findIndex((line) => line.includes(text));
  assert(found >= 0, `${path} has no "${text}"`);
  return found + 1;
}

export class Debugger extends DebugClient {
  moves = 0;

  /** The first argument of the test's script is the program `lstrace`. */
  static async connect(options) {
    const client = new Debugger(process.argv[2], "debug", "lstrace");
    client.defaultTimeout = 60_000;
    await client.start();
    client._adapterProcess.on("exit", (status, signal) => assert(!status && [null, "SIGTERM"].includes(signal), `${status ?? signal}`));
    await client.initializeRequest({ adapterID: "lstrace", ...options });
    return client;
  }

  static async open(trace, options) {
    const client = await Debugger.connect();
    await client.launchRequest({ trace, ...options });
    await client.go("configurationDone");
    return client;
  }

  dispatch(body) {
    received.push(JSON.parse(body));
    super.dispatch(body);
  }

  async ask(command, given) {
    return (await this.customRequest(command, given)).body;
  }

  /** Sends a request that ends in a stop, and gives that stop's "function:line". */
  async go(command, given) {
    const stopping = new Promise((resolve) => this.once("stopped", resolve));
    assert(++this.moves < MAX_MOVES, "a loop of steps does not end");
    await this.ask(command, { threadId: this.stopped?.threadId, ...given });
    this.stopped = (await stopping).body;
    this.frames = await this.stack(this.stopped.threadId);
    return `${this.frames[0]?.name}:${this.frames[0]?.line}`;
  }

  async stack(threadId) {
    return (await this.ask("stackTrace", { threadId })).stackFrames;
  }

  async scope(name = "Locals", frame = this.frames[0]) {
    const { scopes } = await this.ask("scopes", { frameId: frame.id });
    assert.equal(scopes[0].name, "Locals");
    return scopes.find((each) => each.name === name);
  }

  /** The children of a scope or a variable, by name. */
  async open({ variablesReference }) {
    const { variables } = await this.ask("variables", { variablesReference });
    return Object.fromEntries(variables.map((each) => [each.name, each]));
  }

  async values(parent) {
    return Object.fromEntries(Object.values(await this.open(parent)).map(({ name, value }) => [name, value]));
  }

  async locals(frame) {
    return this.values(await this.scope("Locals", frame));
  }

  async watch(expression, frame = this.frames[0]) {
    return (await this.ask("evaluate", { expression, frameId: frame.id, context: "watch" })).result;
  }

  /** Each is the text of a line, or that and a condition. */
  async breakAt(path, ...places) {
    const breakpoints = places.map((place) => [place].flat())
      .map(([text, condition]) => ({ line: lineOf(path, text), condition }));
    return (await this.ask("setBreakpoints", { source: { path }, breakpoints })).breakpoints;
  }

  async breakIn(...breakpoints) {
    return (await this.ask("setFunctionBreakpoints", { breakpoints })).breakpoints;
  }

  /** Takes an expression, or a parent and a child's name. */
  async breakOnWrite(name, parent, condition) {
    const place = parent ? { variablesReference: parent.variablesReference } : { frameId: this.frames[0].id };
    const { dataId, description } = await this.ask("dataBreakpointInfo", { name, ...place });
    assert(dataId, description);
    const { breakpoints } = await this.ask("setDataBreakpoints", { breakpoints: [{ dataId, condition }] });
    assert(breakpoints[0].verified, breakpoints[0].message);
  }
}
