import { existsSync } from 'node:fs';
import { type Browser, chromium } from 'playwright-core';
import { findProgram } from '../../dev/tools';

/** A headless Chromium that can reach nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  const executablePath = [
    process.env.CACHEGLASS_CHROMIUM,
    ...['chromium', 'chromium-browser', 'google-chrome'].map((name) => findProgram(name)),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    chromium.executablePath(),
  ].find((file) => file && existsSync(file));
  if (!executablePath)
    throw new Error(
      'Chromium was not found. Install it (apt-get install chromium, or npx playwright-core install chromium), or set CACHEGLASS_CHROMIUM to a Chrome executable.',
    );
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
