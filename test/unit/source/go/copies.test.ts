// Go copies a struct that is assigned or passed, and shares one behind a pointer. Each case decides a child's labels.
import { CONTROL, CREATE, ruleCases } from './support';

const SELECTOR = 'labels.SelectorFromSet(labels.Set{"app": "web"})';
const [GOOD, BAD] = ['map[string]string{"app": "web"}', 'map[string]string{"app": "other"}'];
const CHILD = 'child := &corev1.ConfigMap{ObjectMeta: meta}';

const running = (labels: string, statements: string, top = '') => ({
  top,
  options: `Cache: cache.Options{DefaultLabelSelector: ${SELECTOR}}`,
  watches: '.Owns(&corev1.ConfigMap{})',
  reconcile: `meta := metav1.ObjectMeta{Name: "a", Namespace: widget.Namespace, Labels: ${labels}}
    ${statements}${CONTROL}${CREATE}`,
});

/** Statements that give `labels` to a copy of the metadata, and so not to the child. */
const onCopy: Record<string, (labels: string) => [statements: string, top?: string]> = {
  'metadata that is used again': (labels) => [`${CHILD}; meta.Labels = ${labels}`],
  'another variable': (labels) => [`other := meta; other.Labels = ${labels}; ${CHILD}`],
  'another object': (labels) => [
    `${CHILD}; other := &corev1.Secret{ObjectMeta: child.ObjectMeta}; other.Labels = ${labels}`,
  ],
  'what a pointer leads to': (labels) => [`${CHILD}; other := *child; other.Labels = ${labels}`],
  'a parameter': (labels) => [
    `relabel(meta); ${CHILD}`,
    `func relabel(meta metav1.ObjectMeta) { meta.Labels = ${labels} }`,
  ],
  'the receiver of a method': (labels) => [
    `held := holder{meta}; held.relabel(); meta = held.meta; ${CHILD}`,
    `type holder struct { meta metav1.ObjectMeta }\nfunc (h holder) relabel() { h.meta.Labels = ${labels} }`,
  ],
  'an item of a slice': (labels) => [
    `all := append([]metav1.ObjectMeta{}, meta); all[0].Labels = ${labels}; ${CHILD}`,
  ],
  'the variable of a loop': (labels) => [
    `all := []metav1.ObjectMeta{meta}; for _, each := range all { each.Labels = ${labels} }; meta = all[0]; ${CHILD}`,
  ],
};

/** Statements that give `labels` to the child, by way of something that it shares. */
const onShared: typeof onCopy = {
  'a pointer': (labels) => [`first := &meta; second := first; second.Labels = ${labels}; ${CHILD}`],
  'a pointer to a field': (labels) => [
    `${CHILD}; relabel(&child.ObjectMeta)`,
    `func relabel(meta *metav1.ObjectMeta) { same := meta; same.Labels = ${labels} }`,
  ],
  'a map in a copy': (labels) => [`${CHILD}; other := meta; maps.Copy(other.Labels, ${labels})`],
  'a deep copy': (labels) => [
    `first := meta.DeepCopy(); second := first; second.Labels = ${labels}; meta = *first; ${CHILD}`,
  ],
  'a pointer that a method returns': (labels) => [
    `held := holder{meta}; held.self().meta.Labels = ${labels}; meta = held.meta; ${CHILD}`,
    'type holder struct { meta metav1.ObjectMeta }\nfunc (h *holder) self() *holder { return h }',
  ],
  'a copy that is put back': (labels) => [
    `first := &meta; other := *first; other.Labels = ${labels}; meta = other; child := &corev1.ConfigMap{ObjectMeta: *first}`,
  ],
  'metadata that a helper may give back changed': (labels) => [
    `meta.Labels = ${labels}; if widget.Name == "" { meta = renamed(meta) }; ${CHILD}`,
    'func renamed(meta metav1.ObjectMeta) metav1.ObjectMeta { if meta.UID == "" { return meta }; meta.Name = "b"; return meta }',
  ],
  'a slice of pointers': (labels) => [
    `all := []*metav1.ObjectMeta{{Namespace: widget.Namespace, Labels: meta.Labels}}
    for _, each := range all { each.Labels = ${labels} }; meta = *all[0]; ${CHILD}`,
  ],
};

/** Every case, such that the child ends up with `labels`. */
const casesFor = (labels: string, otherLabels: string) => [
  ...Object.entries(onCopy).map(
    ([title, write]) => [`labels on ${title}`, running(labels, ...write(otherLabels))] as const,
  ),
  ...Object.entries(onShared).map(
    ([title, write]) => [`labels through ${title}`, running(otherLabels, ...write(labels))] as const,
  ),
];
const excluded = { at: SELECTOR, severity: 'warning', message: /"app=web"/, fixed: '"web"' } as const;

ruleCases(
  'selector-excludes-own-object',
  Object.fromEntries(casesFor(GOOD, BAD)),
  Object.fromEntries(casesFor(BAD, GOOD).map(([title, parts]) => [title, { ...parts, ...excluded }])),
);
