import * as vscode from 'vscode';

const framework = /io\.javaoperatorsdk|quarkus-operator-sdk|sigs\.k8s\.io\/controller-runtime/;
const BUILD_FILES = '**/{pom.xml,build.gradle,build.gradle.kts,*.versions.toml,go.mod}';
const MAX_BUILD_FILES = 2000;

/** Calls back once, when a build file or an opened source file names an operator framework. */
export function whenOperatorSourceAppears(callback: () => void): vscode.Disposable {
  let waiting = true;
  const stop = (): void => {
    waiting = false;
    listeners.dispose();
  };
  const inspect = (text: string): void => {
    if (!waiting || !framework.test(text)) return;
    stop();
    callback();
  };
  const inspectDocument = (document: vscode.TextDocument): void => {
    if (document.uri.scheme === 'file' && /\.(java|go|mod|xml|gradle|kts|toml)$/.test(document.fileName))
      inspect(document.getText());
  };
  const inspectBuilds = async (): Promise<void> => {
    for (const uri of await vscode.workspace.findFiles(BUILD_FILES, '**/node_modules/**', MAX_BUILD_FILES)) {
      if (!waiting) return;
      // A file that cannot be read is no sign of an operator.
      await vscode.workspace.fs.readFile(uri).then(
        (bytes) => inspect(new TextDecoder().decode(bytes)),
        () => undefined,
      );
    }
  };

  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(inspectDocument),
    vscode.workspace.onDidSaveTextDocument(inspectDocument),
    vscode.workspace.onDidChangeTextDocument(({ contentChanges }) =>
      contentChanges.forEach(({ text }) => inspect(text)),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(inspectBuilds),
  );
  vscode.workspace.textDocuments.forEach(inspectDocument);
  if (waiting) void inspectBuilds();
  return { dispose: stop };
}
