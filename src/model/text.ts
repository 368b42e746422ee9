import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The text of a whole file: UTF-8, or UTF-16 where a byte order mark says so. The mark itself is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}
