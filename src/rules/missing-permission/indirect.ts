import type { Signature } from '../../model/signature';
import { ESCALATION, NO_DELETE_RIGHT, NO_FINALIZER_RIGHT } from './signatures';

/** Requests that the authorizer allows, and that the server then refuses for want of another permission. */
export const indirectRefusals: { signature: Signature; message: string }[] = [
  {
    signature: NO_FINALIZER_RIGHT,
    message:
      "The cluster refuses an owner reference that blocks the owner's deletion, because the operator may not update the owner's finalizers (403). Grant it update on the finalizers subresource of the owner's kind.",
  },
  {
    signature: NO_DELETE_RIGHT,
    message:
      'The cluster refuses a change of owner references, because the operator may not delete that object (403). Grant it delete on that kind.',
  },
  {
    signature: ESCALATION,
    message:
      'The operator writes a role or a binding with rights that it does not hold itself (403). Grant it the rules that the error lists, or the verbs escalate and bind.',
  },
];
