// Which release of one project brings which release of another, as the POM at each Git tag says.
// A table lists the releases at which the answer changes, and ends with the newest that is known.
import compare from 'semver/functions/compare';

type Lookup = (version: string | undefined) => string | undefined;

export const fabric8OfJosdk: Lookup = table(`
  4.0.0=6.1.1 4.0.3=6.2.0 4.3.0=6.5.1 4.3.2=6.6.1 4.3.3=6.6.2 4.4.0=6.7.2 4.6.0=6.9.2 4.7.0=6.10.0
  4.8.2=6.11.0 4.8.4=6.12.1 4.9.2=6.13.1 4.9.3=6.13.3 4.9.6=6.13.4 5.0.0=7.1.0 5.0.5=7.2.0 5.1.0=7.3.1
  5.2.0=7.4.0 5.2.3=7.5.2 5.3.0=7.6.1 5.3.4=7.7.0 5.4.0=7.8.0 5.5.1=7.8.0`);

/** By the version of `quarkus-operator-sdk`. */
export const josdkOfQuarkus: Lookup = table(`
  5.0.0=4.2.0 5.0.1=4.2.1 5.0.2=4.2.2 5.0.3=4.2.3 5.0.4=4.2.4 5.0.5=4.2.7 5.1.1=4.2.8 6.0.0=4.3.0
  6.0.2=4.3.2 6.0.3=4.3.3 6.1.0=4.3.5 6.2.0=4.4.0 6.3.0=4.4.2 6.3.1=4.4.3 6.3.3=4.4.4 6.4.0=4.5.0
  6.5.0=4.6.1 6.5.1=4.6.2 6.6.0=4.7.0 6.6.1=4.7.1 6.6.2=4.8.0 6.6.5=4.8.1 6.6.7=4.8.2 6.6.8=4.8.3
  6.7.0=4.9.0 6.7.2=4.9.2 6.8.0=4.9.4 6.8.1=4.9.5 6.8.4=4.9.6 6.9.0=4.9.7 7.0.0=5.0.0 7.0.1=5.0.1
  7.1.0=5.0.2 7.1.1=5.0.4 7.1.6=5.0.5 7.2.0=5.1.1 7.2.1=5.1.3 7.2.2=5.1.4 7.2.3=5.1.5 7.3.0=5.1.4
  7.4.0=5.2.1 7.5.0=5.2.2 7.6.0=5.2.3 7.7.0=5.3.0 7.7.3=5.3.2 7.7.4=5.3.3 7.7.5=5.3.4 7.8.0=5.5.0`);

/** By the version of `operator-framework-spring-boot-starter`. */
export const josdkOfSpring: Lookup = table(`
  4.1.1=4.1.1 4.2.8=4.2.8 5.0.0=4.3.1 5.1.0=4.3.5 5.2.0=4.4.0 5.3.0=4.6.0 5.4.1=4.6.1 5.4.2=4.8.2
  5.4.3=4.8.3 5.4.4=4.9.0 5.5.0=4.9.1 5.6.0=4.9.5 6.0.0=5.0.0 6.0.1=5.0.4 6.1.0=5.1.0 6.1.1=5.1.2
  6.1.2=5.1.4 6.1.3=5.1.5 6.2.0=5.2.0 6.3.1=5.2.1 6.3.2=5.2.2 6.4.0=5.3.1 6.4.1=5.3.3 6.4.2=5.3.4
  6.5.0=5.4.0 6.6.0=5.5.0 6.7.0=5.5.0`);

const extensionOfPlatform = table(`
  3.0.1=6.0.0 3.1.0=6.1.0 3.1.1=6.1.1 3.2.0=6.2.1 3.2.6=6.3.0 3.2.8=6.3.3 3.2.9=6.3.4 3.2.10=6.3.5
  3.2.11=6.3.6 3.3.0=6.3.0 3.4.1=6.3.2 3.5.0=6.4.0 3.6.8=6.5.1 3.7.1=6.6.0 3.7.2=6.6.2 3.7.3=6.6.3
  3.8.3=6.6.4 3.8.4=6.6.7 3.9.1=6.6.6 3.10.0=6.6.7 3.10.2=6.7.0 3.11.0=6.7.1 3.13.1=6.7.2 3.13.3=6.7.3
  3.14.3=6.8.0 3.15.2=6.8.4 3.15.3=6.8.5 3.16.1=6.8.3 3.17.0=6.9.1 3.18.1=7.0.0 3.18.3=7.0.1 3.19.1=7.1.0
  3.19.4=7.1.1 3.20.1=7.1.2 3.20.2=7.1.4 3.20.4=7.1.5 3.20.5=7.1.7 3.21.0=7.1.1 3.21.2=7.1.2 3.23.3=7.2.0
  3.27.1=7.2.2 3.27.2=7.2.3 3.28.1=7.2.0 3.29.0=7.3.0 3.31.1=7.5.1 3.31.3=7.5.2 3.32.1=7.6.1 3.32.2=7.6.2
  3.33.1=7.7.3 3.33.2=7.7.4 3.34.1=7.7.3 3.34.6=7.7.4 3.36.0=7.7.5 3.37.1=7.7.5`);

/** By the version of the Quarkus platform. */
export const josdkOfPlatform: Lookup = (version) => josdkOfQuarkus(extensionOfPlatform(version));

/** By the version of `io.strimzi:api`. */
export const fabric8OfStrimzi: Lookup = table(`
  0.33.0=6.3.1 0.35.0=6.6.1 0.35.1=6.7.0 0.36.0=6.7.2 0.37.0=6.8.1 0.38.0=6.9.0 0.39.0=6.9.2 0.40.0=6.10.0
  0.41.0=6.12.1 0.42.0=6.13.0 0.43.0=6.13.3 0.44.0=6.13.4 0.45.1=7.2.0 0.47.0=7.3.1 0.48.0=7.4.0 0.50.0=7.5.0
  0.50.1=7.5.1 0.51.0=7.5.2 1.0.0=7.6.1 1.1.0=7.7.0 1.2.0=7.8.0`);

/** The `major.minor.patch` of a fixed version, without a qualifier. A range has none. */
export function release(version: string | undefined): string | undefined {
  return /^(?:(?:0|[1-9]\d{0,5})\.){2}(?:0|[1-9]\d{0,5})(?=$|[.-])/.exec(version ?? '')?.[0];
}

export function isAtLeast(version: string | undefined, minimum: string): boolean {
  const exact = release(version);
  return exact !== undefined && compare(exact, minimum) >= 0;
}

function table(text: string): Lookup {
  const rows = text
    .trim()
    .split(/\s+/)
    .map((row) => row.split('=') as [string, string]);
  const newest = rows.at(-1)![0];
  return (version) => {
    const exact = release(version);
    if (!exact || compare(exact, newest) > 0) return undefined;
    return rows.findLast(([from]) => compare(exact, from) >= 0)?.[1];
  };
}
