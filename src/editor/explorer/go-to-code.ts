import type { Subject } from '../../model/finding';
import type { State } from '../../protocol/state';
import { locateSubject } from '../core/find-code';
import type { Host } from '../core/host';
import { showLocation } from '../core/locations';
import { pickController, pickSession, wanted } from '../core/pick';
import type { Place } from '../core/place';

export async function goToCode(host: Host, argument: unknown): Promise<void> {
  const line = wanted(host, argument)?.location;
  if (line) return showLocation(line);
  const session = await pickSession(host, argument);
  let place: Place = { ...wanted(host, argument), sessionId: session.id };
  if (!place.controller && !place.source)
    place = { ...place, controller: (await pickController(host, place)).controller.name };
  const subject = subjectOf(session.state, place);
  const location =
    (place.code && (await locateSubject(host, { code: place.code }))) ?? (await locateSubject(host, subject));
  if (location) return showLocation(location);
  const name =
    (place.code ?? subject.code ?? subject.controllerCode)?.className ?? place.controller ?? place.source;
  throw new Error(`The source of ${name} is not in this workspace. Open the operator's folder to go there.`);
}

function subjectOf({ controllers, sources }: State, place: Place): Subject {
  const controller = controllers.find(({ name }) => name === place.controller);
  const subject = { controller: controller?.name, controllerCode: controller?.code, part: place.part };
  const node = controller?.workflows
    ?.find(({ id }) => id === place.workflow)
    ?.nodes.find(({ name }) => name === place.node);
  if (node) return { ...subject, node: node.name, code: node.code };
  const source = sources.find(({ id }) => id === place.source);
  const isPrimary = controller?.inputs.some(
    (input) => input.role === 'primary' && input.source === source?.id,
  );
  if (!source || isPrimary) return subject;
  return {
    ...subject,
    sourceId: source.id,
    sourceName: source.name,
    kind: source.type.kind,
    code: source.code,
  };
}
