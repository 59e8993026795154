// Checks messages against the protocol's schema, in the form that its makers publish as types.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import ts from "typescript";

function typeOf({ type, event, command, success }) {
  const name = (word) => word[0].toUpperCase() + word.slice(1);
  if (type === "event") return `${name(event)}Event`;
  return success ? `${name(command)}Response` : "ErrorResponse";
}

/** Of messages that differ only in their numbers and names, one is enough. */
function shapeOf(message) {
  return typeOf(message) + JSON.stringify(message, (key, value) => {
    if (typeof value === "number") assert(value === (value | 0), `${key} is no 32-bit integer: ${value}`);
    if (Array.isArray(value)) return value.slice(0, 8);
    return typeof value === "object" ? value : typeof value;
  });
}

export function checkAgainstSchema(messages) {
  const standard = messages.filter(({ command, success }) => !success || !command.startsWith("lstrace"));
  const samples = [...new Map(standard.map((message) => [shapeOf(message), message])).values()];
  const name = fileURLToPath(new URL("messages.ts", import.meta.url));
  const lines = [
    'import { DebugProtocol } from "@vscode/debugprotocol";',
    ...samples.map((each, at) => `const m${at}: DebugProtocol.${typeOf(each)} = ${JSON.stringify(each)};`),
  ];
  const options = { strict: true, skipLibCheck: true, lib: ["lib.es5.d.ts"], types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === name ? lines.join("\n") : ts.sys.readFile(path));
  const faults = ts.getPreEmitDiagnostics(ts.createProgram([name], options, host));
  assert.equal(ts.formatDiagnostics(faults, host), "");
}
