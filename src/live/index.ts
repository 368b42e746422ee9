export { ProbeClient } from './client';
export { connect, type Connection } from './connect';
export { announcements, discover, discoveryFolder } from './discovery';
export { AttachError, ConnectionError, NotKeptError, RefusedError } from './errors';
export { attach } from './live-session';
export { allItems, allPages } from './paging';
export type { Change, Endpoint, Reader, Session, Status, Target } from './session';
export { localTarget, normaliseUrl, urlTarget } from './targets';
