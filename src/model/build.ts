/** What a module's build files say. */
export interface Build {
  /** The `pom.xml`, `build.gradle` or `build.gradle.kts`. */
  file: string;
  /** As `major.minor.patch`; absent when it cannot be told. */
  josdkVersion?: string;
  host?: 'quarkus' | 'spring';
  /** Resolved versions of the declared dependencies, by `group:artifact`. */
  versions: Readonly<Record<string, string | undefined>>;
}
