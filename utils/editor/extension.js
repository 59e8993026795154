// Starts `lstrace debug` when a trace is opened, and adds the commands that the protocol lacks.
const vscode = require("vscode");

/** @typedef {{sessionId?: string, container: {variablesReference?: number}, variable: {name: string}}} VariableRow */
/** @typedef {{id: string, text: string, function: string, source: {name: string}, line: number, origin?: string}} Step */

/** The thread that has stopped last, and the frame whose variables the editor shows. */
const shown = { threadId: 0, frameId: /** @type {number | undefined} */ (undefined) };

/** @type {vscode.DebugAdapterTracker} */
const tracker = {
  onWillReceiveMessage({ command, arguments: given }) {
    if (command === "scopes") shown.frameId = given.frameId;
  },
  onDidSendMessage({ event, body }) {
    if (event === "stopped") Object.assign(shown, { threadId: body.threadId, frameId: undefined });
  },
};

/** @type {vscode.CustomReadonlyEditorProvider} */
const traceOpener = {
  openCustomDocument: (uri) => ({ uri, dispose() {} }),
  resolveCustomEditor({ uri }, panel) {
    const name = uri.path.slice(uri.path.lastIndexOf("/") + 1);
    // The source takes the place of the trace's tab.
    vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri),
      { type: "lstrace", request: "launch", name, trace: uri.fsPath }).then(() => panel.dispose());
  },
};

/** The selection, or else the path that the cursor is in. */
function expressionAtCursor() {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return "";
  const { document, selection } = editor;
  const range = selection.isEmpty ? document.getWordRangeAtPosition(selection.active, /\w+((\.|->)\w+)*/) : selection;
  return range ? document.getText(range) : "";
}

/** @param {VariableRow | vscode.Uri | undefined} clicked */
async function why(clicked) {
  const session = vscode.debug.activeDebugSession;
  const row = clicked && "variable" in clicked ? clicked : undefined;
  const subject = row?.container.variablesReference
    ? { variablesReference: row.container.variablesReference, name: row.variable.name }
    : { frameId: shown.frameId, name: row?.variable.name ?? expressionAtCursor() };
  /** @type {Step[]} */
  const steps = (await session?.customRequest("lstraceSources", subject))?.steps ?? [];
  const choices = steps.map(({ id, text, function: name, source, line, origin }) =>
    ({ id, label: text, description: `${name}, ${source.name}:${line}${origin ? ` (${origin})` : ""}` }));
  // The first step is the value's own store, so the nearest source is offered ahead of it.
  const [own, ...sources] = choices;
  const chosen = sources.length === 0 ? own
    : await vscode.window.showQuickPick([...sources, own], { title: `Sources of ${own.label}, the nearest first` });
  if (chosen) await session?.customRequest("lstraceGoTo", { id: chosen.id });
}

function stepBackInto() {
  return vscode.debug.activeDebugSession?.customRequest("stepBack",
    { threadId: shown.threadId, granularity: "instruction" });
}

/** @param {vscode.ExtensionContext} context */
exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("lstrace", {
      createDebugAdapterDescriptor: ({ workspaceFolder }) => new vscode.DebugAdapterExecutable(
        vscode.workspace.getConfiguration("lstrace").get("path", "lstrace"), ["debug"],
        { cwd: workspaceFolder?.uri.fsPath }),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory("lstrace", { createDebugAdapterTracker: () => tracker }),
    vscode.window.registerCustomEditorProvider("lstrace.trace", traceOpener),
    vscode.commands.registerCommand("lstrace.why", why),
    vscode.commands.registerCommand("lstrace.stepBackInto", stepBackInto),
  );
};
