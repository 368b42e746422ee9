import * as z from 'zod';
import { index, IndexRequest } from '../app/cache-index';
import { check, CheckRequest } from '../app/check';
import { describe, DescribeRequest } from '../app/describe';
import { diagnose, DiagnoseRequest } from '../app/diagnose';
import { explain, ExplainRequest } from '../app/explain';
import { getObject, listObjects, ListRequest, ObjectRequest } from '../app/get';
import { history, HistoryRequest } from '../app/history';
import { logs, LogsRequest } from '../app/logs';
import { memory, MemoryRequest } from '../app/memory';
import { primaries, PrimariesRequest } from '../app/primaries';
import { ps } from '../app/ps';
import { roles, RolesRequest } from '../app/rbac-project';
import { status } from '../app/status';
import { type Caller, TargetRequest } from '../app/target';
import { newestOf } from './paging';

export interface Tool<Request extends z.ZodObject = z.ZodObject> {
  description: string;
  request: Request;
  /** The member of the result that is paged. The use case is asked for as many as reach to the page's end. */
  list?: string;
  run(request: z.infer<Request>, caller: Caller): Promise<object>;
}

const tool = <Request extends z.ZodObject>(definition: Tool<Request>): Tool => definition;

const HISTORY_ENTRIES = 20;
const INDEX_MEMBERS = 20;
const RUNS = 3;

/** By the names of the commands. */
export const tools: Record<string, Tool> = {
  ps: tool({
    description:
      'Lists the Kubernetes operators that run on this machine. A pid with a probe is a target for the other tools.',
    request: z.object({}),
    list: 'operators',
    run: ps,
  }),
  diagnose: tool({
    description:
      'Names the faults of a running operator or a recording, causes first, each with its file and line in the project. Start here. Read notChecked before taking no findings for health.',
    request: DiagnoseRequest,
    list: 'findings',
    run: diagnose,
  }),
  status: tool({
    description:
      "An operator's controllers and caches, with their sizes and health, and its primaries in trouble.",
    request: TargetRequest,
    list: 'sources',
    run: status,
  }),
  primaries: tool({
    description:
      'The objects that an operator reconciles, worst first, each with a verdict: stuck, failing, looping, waiting, working, settled or unknown.',
    request: PrimariesRequest,
    list: 'items',
    run: primaries,
  }),
  describe: tool({
    description:
      'One primary: its verdict, workflow nodes, secondaries, findings, and latest runs with their causes, reads and writes.',
    request: DescribeRequest,
    run: (request, caller) => describe({ runs: RUNS, ...request }, caller),
  }),
  explain: tool({
    description:
      'Why a primary cannot see an object, or without a secondary why it did or did not reconcile.',
    request: ExplainRequest,
    run: explain,
  }),
  history: tool({
    description:
      'The newest events, reconciles and watch requests. For earlier ones, pass the first seq as before.',
    request: HistoryRequest,
    run: async (request, caller) => newestOf(await history({ limit: HISTORY_ENTRIES, ...request }, caller)),
  }),
  get: tool({
    description:
      "Lists the objects of a kind as the operator caches them, or with a name gives one whole. Secrets' values are masked.",
    request: ListRequest.extend(ObjectRequest.pick({ name: true }).partial().shape),
    list: 'items',
    run: ({ name, ...request }, caller) =>
      name ? getObject({ ...request, name }, caller) : listObjects(request, caller),
  }),
  index: tool({
    description:
      'A custom index of a cache, or without a name the index from primaries to their secondaries.',
    request: IndexRequest,
    list: 'entries',
    run: (request, caller) => index({ members: INDEX_MEMBERS, ...request }, caller),
  }),
  memory: tool({
    description: "What an operator's caches weigh, by cache, namespace and field.",
    request: MemoryRequest,
    list: 'caches',
    run: memory,
  }),
  rbac: tool({
    description:
      'The least RBAC rules for the requests that an operator has sent, and what it is granted and never used. With project in place of target, the rules that its source needs.',
    request: RolesRequest,
    run: roles,
  }),
  check: tool({
    description:
      "Names the wiring faults in a JOSDK or controller-runtime operator's source and manifests, with fixes. Nothing needs to run.",
    request: CheckRequest,
    list: 'findings',
    run: check,
  }),
  logs: tool({
    description: "Names the faults in an operator's log files.",
    request: LogsRequest,
    list: 'findings',
    run: (request) => logs(request),
  }),
};
