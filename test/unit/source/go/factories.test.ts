import { ruleCases } from './support';

const NODES = 'nodes := factory.Core().V1().Nodes().Lister()';
const START = 'factory.Start(ctx.Done())';
const run = (...statements: string[]) => ({
  top: `type holder struct{ factory informers.SharedInformerFactory }
func list(factory informers.SharedInformerFactory) { library.Use(factory.Core().V1().Nodes().Lister()) }
func Run(ctx context.Context) any {
\tfactory := informers.NewSharedInformerFactory(nil, 0)
\t${statements.join('\n\t')}
\treturn nil
}`,
});

ruleCases(
  'informer-stopped',
  {
    'a lister before the start': run(NODES, START),
    'a second start': run(START, NODES, START),
    'an informer that was asked for before': run('factory.Core().V1().Nodes().Informer()', START, NODES),
    'an informer that is run by hand': run(
      START,
      NODES,
      'go factory.Core().V1().Nodes().Informer().Run(nil)',
    ),
    'a start in a goroutine': run(`go ${START}`, NODES),
    'a start in a loop': run(`for range os.Args { ${START}; ${NODES} }`),
    'a factory that a library is given': run('library.Use(factory)', START, NODES),
    'an informer that a library is given': run('library.Use(factory.Core().V1().Nodes())', START, NODES),
    'an informer that is asked for by its resource': run('factory.ForResource(library.Nodes)', START, NODES),
    'a factory that is kept': run(START, NODES, 'if nodes != nil { return &holder{factory: factory} }'),
    'a factory that is returned': run(START, NODES, 'if nodes != nil { return factory }'),
  },
  {
    'a lister after the start': {
      ...run('factory.Core().V1().Pods().Lister()', START, 'factory.WaitForCacheSync(ctx.Done())', NODES),
      at: 'Lister',
      severity: 'warning',
      message: /Nodes informer is first asked for after its factory has started/,
      fixed: `${NODES}\n\t${START}`,
    },
    'a lister in a helper': {
      ...run(START, 'list(factory)'),
      at: 'Lister',
      severity: 'warning',
      message: /always be empty/,
    },
  },
);
