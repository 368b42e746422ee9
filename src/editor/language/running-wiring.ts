import type { Subject } from '../../model/finding';
import type { Location } from '../../model/location';
import type { SelectorUse, Wiring } from '../../model/wiring';
import { dependentsOf, locate } from '../../model/wiring-locate';
import type { Controller, Source, State } from '../../protocol/state';

/** A controller of a running operator, with the declarations of its parts. Parts without one are left out. */
export interface RunningController {
  controller: Controller;
  location: Location;
  nodes: { workflow: string; node: string; location: Location }[];
  sources: { source: Source; location: Location; primary: boolean; selector?: SelectorUse }[];
}

/** Pairs what an operator runs with what the workspace declares. */
export function runningControllers(wiring: Wiring, state: State): RunningController[] {
  return state.controllers.flatMap((controller) => {
    const subject: Subject = { controller: controller.name, controllerCode: controller.code };
    const location = locate(wiring, subject);
    const declared = wiring.controllers.find((each) => each.location === location);
    if (!location || !declared) return [];
    const dependents = dependentsOf(declared);
    /** Undefined where `locate` falls back on the controller. */
    const locatePart = (part: Subject): Location | undefined => {
      const found = locate(wiring, { ...subject, ...part });
      return found === location ? undefined : found;
    };

    const liveNodes = (controller.workflows ?? []).flatMap(({ id, nodes }) =>
      nodes.map((node) => ({ workflow: id, node })),
    );
    const nodes = liveNodes.flatMap(({ workflow, node }) => {
      const at = locatePart({ node: node.name, code: node.code });
      return at ? { workflow, node: node.name, location: at } : [];
    });

    const sources = controller.inputs.flatMap((input): RunningController['sources'] => {
      const source = state.sources.find(({ id }) => id === input.source);
      if (!source) return [];
      if (input.role === 'primary')
        return [{ source, location, primary: true, selector: declared.labelSelector }];
      const at = locatePart({ sourceName: source.name, kind: source.type.kind, code: source.code });
      const wired =
        dependents.find((each) => each.location === at)?.source ??
        declared.sources.find((each) => each.location === at);
      return at ? [{ source, location: at, primary: false, selector: wired?.labelSelector }] : [];
    });
    return { controller, location, nodes, sources };
  });
}
