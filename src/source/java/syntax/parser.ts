import { Language, Parser } from 'web-tree-sitter';
import { packageFile } from '../../../package-files';

let language: Promise<Language> | undefined;

export async function createJavaParser(): Promise<Parser> {
  language ??= Parser.init({ locateFile: () => packageFile('dist', 'web-tree-sitter.wasm') }).then(() =>
    Language.load(packageFile('dist', 'tree-sitter-java.wasm')),
  );
  const java = await language;
  return new Parser().setLanguage(java);
}
