import { allOf, type LogRuleFactory } from '../engine/log/rule';
import { undecodableEvents, unlistableKinds } from './log-kinds';
import { stops } from './log-stops';

export const log: LogRuleFactory = allOf(stops, unlistableKinds, undecodableEvents);
