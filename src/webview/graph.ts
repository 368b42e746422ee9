import type { NodeState, RunKind } from '../protocol/primaries';

export interface GraphCondition {
  label: string;
  className?: string;
  /** Absent when the run did not evaluate it. */
  met?: boolean;
  detail?: string;
}

export interface GraphNode {
  /** Unique in the graph. */
  id: string;
  label: string;
  kind?: string;
  className?: string;
  conditions: GraphCondition[];
  /** For one primary its state; for all of them, the worst that any is in. */
  state?: NodeState;
  /** The state in words. */
  status?: string;
  error?: { summary: string; detail: string };
  objects?: string[];
  /** Worst first. */
  counts?: { state: NodeState; count: number }[];
  /** A primary is in trouble here, whatever the node's own state. */
  trouble?: 'stuck' | 'failing' | 'looping';
  /** Others wait for it, and it waits for none. */
  blocker?: boolean;
  /** Something depends on this name, but no dependent has it. */
  undeclared?: boolean;
}

/** `to` depends on `from`. */
export interface GraphEdge {
  from: string;
  to: string;
  blocking?: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Absent for a graph from source. Cleanup runs against the edges. */
  kind?: RunKind;
  /** What matters most, and the node to look at. */
  verdict?: { state: NodeState; text: string; node?: string };
}

export type GraphAction =
  | { type: 'openClass'; node: string }
  | { type: 'openCondition'; node: string; label: string }
  | { type: 'openObject'; node: string; key: string }
  | { type: 'listPrimaries'; node: string; state: NodeState };

export interface GraphView extends Graph {
  /** It shares the page with other sections. */
  compact?: boolean;
  /** The node whose details are open at first. */
  selected?: string;
  follow: (action: GraphAction) => unknown;
}
