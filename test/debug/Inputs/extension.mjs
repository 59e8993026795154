// Gives the unpacked extension the few parts of VS Code's API that it uses, backed by a real session.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { Debugger, lineOf } from "./debugger.mjs";

const [lstrace, source] = process.argv.slice(2);
const { main, contributes } = JSON.parse(readFileSync("extension/package.json", "utf8"));
const [debuggers, trackers, editors, commands] = [{}, {}, {}, {}];
const registry = (entries) => (name, entry) => (entries[name] = entry);
let debug, tracker, offered;

async function customRequest(command, given) {
  tracker.onWillReceiveMessage({ command, arguments: given });
  return ["lstraceGoTo", "stepBack"].includes(command) ? debug.go(command, given) : debug.ask(command, given);
}

async function startDebugging(_folder, { type, request, trace }) {
  const { command, args } = debuggers[type].createDebugAdapterDescriptor({});
  assert.deepEqual([command, ...args, request], [lstrace, "debug", "launch"]);
  tracker = trackers[type].createDebugAdapterTracker();
  debug = await Debugger.connect();
  debug.on("stopped", (message) => tracker.onDidSendMessage(message));
  await debug.launchRequest({ trace });
  await debug.go("configurationDone");
}

const vscode = {
  DebugAdapterExecutable: function (command, args) { Object.assign(this, { command, args }); },
  commands: { registerCommand: registry(commands) },
  debug: {
    activeDebugSession: { customRequest },
    registerDebugAdapterDescriptorFactory: registry(debuggers),
    registerDebugAdapterTrackerFactory: registry(trackers),
    startDebugging,
  },
  window: {
    activeTextEditor: { selection: { isEmpty: false }, document: { getText: () => "area" } },
    registerCustomEditorProvider: registry(editors),
    showQuickPick: async (choices) => (offered = choices).find(({ label }) => /^(side|decoy) /.test(label)),
  },
  workspace: {
    getConfiguration: (section) => ({ get: (key) => contributes.configuration.properties[`${section}.${key}`] && lstrace }),
    getWorkspaceFolder() {},
  },
};
const exports = {};
runInNewContext(readFileSync(`extension/${main}`, "utf8"), { exports, require: () => vscode });
exports.activate({ subscriptions: [] });

// It registers just what its manifest promises.
assert.deepEqual(Object.keys(commands), contributes.commands.map(({ command }) => command));
assert.deepEqual(Object.keys(editors), contributes.customEditors.map(({ viewType }) => viewType));
assert.deepEqual(Object.keys(debuggers), contributes.debuggers.map(({ type }) => type));
for (const { command } of Object.values(contributes.menus).flat()) assert(command in commands);

// Opening a trace starts a session, and closes the trace's tab.
const path = resolve("flow.lstrace");
await new Promise((dispose) => editors["lstrace.trace"].resolveCustomEditor({ uri: { path, fsPath: path } }, { dispose }));
const place = () => `${debug.frames[0].name}:${debug.frames[0].line}`;
assert.equal(place(), `main:${lineOf(source, "last")}`);

await commands["lstrace.stepBackInto"]();
await commands["lstrace.stepBackInto"]();
assert.notEqual(place(), `main:${lineOf(source, "last")}`);
await debug.go("continue");

// From the selection in the editor. The nearest source is offered first, and the value's own store last.
await commands["lstrace.why"]();
assert.deepEqual([offered[0].label, offered.at(-1).label], ["return 49", "area = 49"]);
assert.equal(place(), `square:${lineOf(source, "int side")}`);

// From a row of the Variables view.
await debug.go("continue");
const { copy } = await debug.open(await debug.scope());
await commands["lstrace.why"]({ container: copy, variable: { name: "height" } });
assert.equal(place(), `main:${lineOf(source, "decoy")}`);
await debug.stop();
