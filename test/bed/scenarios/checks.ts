import assert from 'node:assert/strict';
import type { Scene } from './scene';

export const CONFLICT = /code=409/;

export async function isDeleted(scene: Scene): Promise<void> {
  assert.equal(await scene.api.get(scene.primary), undefined, 'The primary still exists.');
}

export async function createThenDelete(scene: Scene): Promise<void> {
  await scene.create();
  await scene.reconciled();
  await scene.api.delete(scene.primary);
}

/** The primary is still terminating after the operator logged this. */
export function stuckAfter(logged: RegExp): (scene: Scene) => Promise<void> {
  return async (scene) => {
    assert.ok(logged.test(scene.log), `No ${logged}.`);
    assert.ok(
      (await scene.api.get(scene.primary))?.metadata.deletionTimestamp,
      'The primary is not terminating.',
    );
  };
}
