import type { CodeRef } from '../../protocol/common';
import { libraryFrames } from '../frameworks';

/** Organisations whose packages are unrelated below the second name. */
const HOSTS = /^(?:org\.(?:apache|eclipse)|(?:io|com)\.(?:github|gitlab))\./;

/**
 * The innermost frame in the operator's own code. No list knows every library, so a frame from the organisation
 * of `home`, a class of the operator, comes before any other.
 */
export function ownFrame(frames: readonly CodeRef[] | undefined, home?: CodeRef): CodeRef | undefined {
  const homePackage = home && !isGo(home) ? home.className?.replace(/[^.]*$/, '') : undefined;
  const own = (frames ?? []).filter((frame) => !isLibrary(frame, homePackage));
  const organisation = homePackage?.split('.', HOSTS.test(homePackage) ? 3 : 2).join('.');
  return own.find(({ className }) => organisation && className?.startsWith(organisation)) ?? own[0];
}

/** As in `Billing.charge (Billing.java:9)`. */
export function describeFrame(frame: CodeRef): string {
  const { className, function: method, file, line } = frame;
  const name = isGo(frame)
    ? (method ?? className)?.replace(/^.*\//, '').replace(/^\w+\.\(\*?(.*?)\)/, '$1')
    : [className?.replace(/^.*\./, ''), method].filter(Boolean).join('.');
  const place = file && `${file.replace(/^.*[\\/]/, '')}${line ? `:${line}` : ''}`;
  return name && place ? `${name} (${place})` : name || place || 'unknown code';
}

function isGo({ className, file }: CodeRef): boolean {
  return className === undefined || className.includes('/') || !!file?.endsWith('.go');
}

function isLibrary(frame: CodeRef, homePackage: string | undefined): boolean {
  const { className = '', function: method, file = '' } = frame;
  if (libraryFrames.javaProxy.test(className)) return true;
  if (isGo(frame))
    return libraryFrames.goFile.test(file) || libraryFrames.goPackage.test(method ?? className);
  return !(homePackage && className.startsWith(homePackage)) && libraryFrames.javaClass.test(className);
}
