// The Java that most examples share, so that each shows only what it is about.

interface ReconcilerParts {
  primary?: string;
  annotation?: string;
  /** The elements of the list, or in version 4 the keys and values of the map, that `prepareEventSources` returns. */
  sources?: string;
  /** Statements before that. */
  prepare?: string;
  reconcile?: string;
  members?: string;
}

function reconcilerOf(isVersion4: boolean, parts: ReconcilerParts): string {
  const { primary = 'WebPage', annotation = '', sources, prepare = '', reconcile = '', members = '' } = parts;
  const [type, factory] = isVersion4
    ? ['Map<String, EventSource>', 'Map']
    : [`List<EventSource<?, ${primary}>>`, 'List'];
  const prepares = `
  public ${type} prepareEventSources(EventSourceContext<${primary}> context) {
    ${prepare}
    return ${factory}.of(${sources});
  }`;
  const initializer = isVersion4 && sources !== undefined ? `, EventSourceInitializer<${primary}>` : '';
  return `${annotation}
class ShopReconciler implements Reconciler<${primary}>${initializer} {
  ${members}
  public UpdateControl<${primary}> reconcile(${primary} primary, Context<${primary}> context) {
    ${reconcile}
    return UpdateControl.noUpdate();
  }${sources === undefined ? '' : prepares}
}
`;
}

export const reconciler = (parts: ReconcilerParts) => reconcilerOf(false, parts);
export const reconciler4 = (parts: ReconcilerParts) => reconcilerOf(true, parts);

/** A version 5 informer, with more calls on its builder. */
export function informer(type: string, calls = '', primary = 'WebPage'): string {
  return `new InformerEventSource<${type}, ${primary}>(InformerEventSourceConfiguration.from(${type}.class, ${primary}.class)${calls}.build(), context)`;
}

export function workflow(...dependents: string[]): string {
  return `@Workflow(dependents = {${dependents.map((each) => `@Dependent(${each})`).join(', ')}})`;
}

export function workflow4(...dependents: string[]): string {
  return workflow(...dependents).replace('@Workflow', '@ControllerConfiguration');
}

interface DependentParts {
  name?: string;
  type?: string;
  primary?: string;
  base?: string;
  implements?: string;
  annotation?: string;
  /** Calls on the builder of the metadata, after the name. */
  metadata?: string;
  /** The whole body of `desired`. */
  desired?: string;
  members?: string;
}

export const OWN_NAMESPACE = '.withNamespace(primary.getMetadata().getNamespace())';

export function dependent(parts: DependentParts = {}): string {
  const {
    name = 'Html',
    type = 'ConfigMap',
    primary = 'WebPage',
    base = 'CRUDKubernetesDependentResource',
  } = parts;
  const { annotation = '', metadata, members = '' } = parts;
  const built =
    metadata === undefined
      ? undefined
      : `return new ${type}Builder().withNewMetadata().withName("html")${metadata}.endMetadata().build();`;
  const body = parts.desired ?? built;
  return `${annotation}
class ${name} extends ${base}<${type}, ${primary}>${parts.implements ? ` implements ${parts.implements}` : ''} {
  public ${name.replace(/[«»]/g, '')}() { super(${type}.class); }
  ${body === undefined ? '' : `protected ${type} desired(${primary} primary, Context<${primary}> context) {\n    ${body}\n  }`}
  ${members}
}
`;
}

export function condition(outcome: string, type = 'ConfigMap'): string {
  return `
class IsOn implements Condition<${type}, WebPage> {
  public boolean isMet(DependentResource<${type}, WebPage> dependent, WebPage primary, Context<WebPage> context) {
    return ${outcome};
  }
}
`;
}

export const bulkDependent = (type: string) => `
class Pages extends CRUDKubernetesDependentResource<${type}, WebPage> implements KubernetesBulkDependentResource<${type}, WebPage> {
  public Map<ResourceID, ${type}> desiredResources(WebPage primary, Context<WebPage> context) { return Map.of(); }
  public Map<ResourceID, ${type}> getSecondaryResources(WebPage primary, Context<WebPage> context) { return Map.of(); }
}
`;
