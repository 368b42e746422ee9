import { liveTarget as open, type TargetRequest } from '../app/target';

export { targetCommand } from './options';
export type TargetOptions = Omit<TargetRequest, 'target'>;

export function liveTarget(target: string, options: TargetOptions): ReturnType<typeof open> {
  return open({ ...options, target });
}
