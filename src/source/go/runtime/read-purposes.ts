// Reads whose result cannot go stale, because nothing that lasts is made from it.
import type { ReadUse } from '../../../model/wiring';
import type { Machine } from '../evaluator/machine';
import { functionName, perNode, returnsIn, type Syntax } from '../project/syntax';
import { callsOf, testAfter } from './call-sites';

/** Not controller-runtime's client: a kubeconfig also says where the work is done. */
const connection =
  /^\*?(?!client\.Client$)(tls\.Config|x509\.CertPool|sql\.DB|[\w.]*(Client|Conn|Transport|TLSClientConfig))$/;
const keepsConnection = /\.(LoadOr)?Store\(|\b\w+\.[\w.]+(\[.*\])? = &?\w*([cC]lient|[cC]onn)\w*\r?$/m;
const startsFrom = /(^|\.)(bootstrap|join|clone)[A-Z]|(For|From)(Bootstrap|Recovery|Restore|Clone)$/;

const resultsOf = (declaration: Syntax): string[] => {
  const result = declaration.field('result');
  if (result?.type !== 'parameter_list') return result ? [result.text] : [];
  return result.children.map((each) => each.field('type')?.text ?? '');
};
const signsRequest = (declaration: Syntax): boolean =>
  /\*http\.Request\b/.test(declaration.field('parameters')?.text ?? '') &&
  /\.SetBasicAuth\(|"Authorization"/.test(declaration.text);
const connects = perNode((node) => connection.test(resultsOf(node)[0] ?? '') || signsRequest(node));
const keeps = perNode(({ text }) => keepsConnection.test(text));
const bootstraps = perNode(
  (node) =>
    node.isFunction &&
    (startsFrom.test(functionName(node)) ||
      (/\.Job$/.test(resultsOf(node)[0] ?? '') && /\.Bootstrap\b/.test(node.text))),
);

/** It fails or goes on to a Create, and is not ready to find the object there: it is called only to make a new one. */
const onlyCreates = perNode((node): boolean => {
  if (!/^create[A-Z]/.test(node.field('name')?.text ?? '')) return false;
  const [before, after, ...more] = node.text.split('.Create(');
  if (after === undefined || more.length > 0) return false;
  if (/\.(Get|List|Delete)\(|([uU]pdate|[pP]atch|[aA]pply)\w*\(|AlreadyExists|NotFound/.test(node.text))
    return false;
  const returns = before!.replace(/.*$/, '').match(/\breturn\b.*/g) ?? [];
  return returns.every((statement) => returnsError.test(statement));
});

/** What the running functions say of every read below them. */
export function errandOf({ frames }: Machine): 'connection' | 'bootstrap' | 'creation' | undefined {
  let isConnecting = false;
  let isCreating = false;
  for (let at = frames.length - 1; at > 0; at--) {
    const { node } = frames[at]!;
    if (bootstraps(node)) return 'bootstrap';
    isCreating ||= onlyCreates(node);
    if (!connects(node)) continue;
    if (keeps(node) || keeps(frames[at - 1]!.node)) return undefined;
    isConnecting = true;
  }
  if (isConnecting) return 'connection';
  return isCreating ? 'creation' : undefined;
}

/** For the read that this call makes now. */
export function purposeOf(m: Machine, call: Syntax, kind: string): ReadUse['onlyFor'] {
  const errand = errandOf(m);
  if (errand === 'creation' && failsWith(call)) return 'bootstrap';
  if (errand === 'bootstrap' || (errand === 'connection' && /^(Secret|ConfigMap)$/.test(kind))) return errand;
  const [caller, helper] = m.frames.slice(-2);
  const purpose = helper && narrowUse(call);
  return purpose && passesErrorOn(caller!.node, helper.node) ? purpose : undefined;
}

const returnsError = /^return (.*, )?(\w*[eE]rr|fmt\.Errorf\(.*|errors\.\w+\(.*)$/s;

/** The `if` that tests the error of this call ends by returning an error, and excuses none. */
function failsWith(call: Syntax): boolean {
  const test = testAfter(call.enclosing('short_var_declaration', 'assignment_statement'));
  if (!/^\w*[eE]rr != nil$/.test(test?.field('condition')?.text ?? '')) return false;
  const branch = test!.field('consequence')!;
  return (
    returnsIn(branch).every(({ text }) => returnsError.test(text)) &&
    branch.children[0]?.children.at(-1)?.type === 'return_statement'
  );
}

function passesErrorOn(caller: Syntax, helper: Syntax): boolean {
  const calls = callsOf(caller, helper);
  return (
    calls.length > 0 &&
    calls.every((call) => call.parent?.parent?.type === 'return_statement' || failsWith(call))
  );
}

/** A Get that must succeed, into a local variable of which only the keys, an id that must be there, or an address are looked at. */
const narrowUse = perNode((call): 'check' | 'address' | undefined => {
  const within = call.enclosing('function_declaration', 'method_declaration', 'func_literal');
  const name = /^&?(\w+)$/.exec(call.field('arguments')?.children[2]?.text ?? '')?.[1];
  const body = within?.field('body');
  if (!name || !body || !failsWith(call)) return undefined;
  const gets = [...body.holding(/\.Get\(/)].filter(
    (node) =>
      node.type === 'call_expression' && node.field('function')!.text.endsWith('.Get') && failsWith(node),
  );
  const code = gets
    .reduce((text, get) => text.replace(get.text, ''), body.text)
    .replace(/"(\\.|[^"\\\n])*"|\/\/.*/g, (text) => (text.startsWith('"') ? '""' : ''));
  const declares = `\\bvar ${name} |\\b${name} :?= &?[\\w.]+\\{\\}`;
  const id = `\\b${name}\\.Status\\.\\w*I[dD]\\b`;
  const demandsId = new RegExp(`${id} == (nil|"") \\{\\s*return .*(Errorf|errors\\.New)\\(`).test(code);
  const harmless = [
    declares,
    `\\b_, \\w+ :?= ${name}\\.Data\\[`,
    `\\b${name}\\.Name(space)?\\b`,
    `(?<=\\bif .*)\\b${name}\\.Labels\\b(?=.*\\{\\s*return .*(Errorf|errors\\.New)\\()`,
    ...(demandsId ? [id] : []),
  ];
  if (!new RegExp(declares).test(code)) return undefined;
  const isAll = (uses: string[]): boolean =>
    !new RegExp(`(?<![\\w.])${name}\\b(?!:[^=])`).test(code.replace(new RegExp(uses.join('|'), 'g'), ''));
  if (isAll(harmless)) return 'check';
  const demandsReady = `!${name}\\.(Status\\.Ready|IsReady\\(\\)) \\{\\s*return .*(Errorf|errors\\.New)\\(`;
  const address = `\\b${name}\\.Status\\.(URL|Url|Address|Endpoint)\\b`;
  const isAddress = new RegExp(demandsReady).test(code) && resultsOf(within!).join() === 'string,error';
  return isAddress && isAll([...harmless, demandsReady, address]) ? 'address' : undefined;
});
