// Maven builds that pack a fat jar, for the rule's unit test and for the test that really builds them.
import { dependencies, pom, type Tree } from './projects';

export const OPERATOR = dependencies('io.javaoperatorsdk:operator-framework-core:5.5.0');

export function plugin(
  name: 'shade' | 'assembly',
  inExecution = '',
  inPlugin = '',
  version = name === 'shade' ? '3.6.0' : '3.7.1',
): string {
  return `
      <plugin>
        <artifactId>maven-${name}-plugin</artifactId>
        <version>${version}</version>${inPlugin}
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>${name === 'shade' ? 'shade' : 'single'}</goal></goals>${inExecution}
          </execution>
        </executions>
      </plugin>`;
}

export const build = (...plugins: string[]): string =>
  `\n  <build>\n    <plugins>${plugins.join('')}\n    </plugins>\n  </build>`;

export const configuration = (body: string): string =>
  `\n        <configuration>\n          ${body}\n        </configuration>`;

export const transformer = (name: string): string =>
  `<transformers><transformer implementation="org.apache.maven.plugins.shade.resource.${name}"/></transformers>`;

export const descriptor = (more = ''): string => `<assembly>
  <id>all</id>
  <formats><format>jar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets><dependencySet><unpack>true</unpack></dependencySet></dependencySets>${more}
</assembly>
`;

export const OWN_DESCRIPTOR = plugin(
  'assembly',
  '',
  configuration('<descriptors><descriptor>src/all.xml</descriptor></descriptors>'),
);

const BUILT_IN = configuration(
  '<descriptorRefs>\n            <descriptorRef>jar-with-dependencies</descriptorRef>\n          </descriptorRefs>',
);

export const project = (plugins: string, more: Tree = {}): Tree => ({
  'pom.xml': pom(OPERATOR + build(plugins)),
  ...more,
});

export const unmergedJars: Record<string, Tree> = {
  'Shade without configuration': project(plugin('shade')),
  'Shade with another transformer': project(
    plugin('shade', configuration(transformer('ManifestResourceTransformer'))),
  ),
  'jar-with-dependencies': project(plugin('assembly', '', BUILT_IN)),
  'jar-with-dependencies on an old plugin': project(plugin('assembly', BUILT_IN, '', '3.3.0')),
  'a descriptor of its own': project(OWN_DESCRIPTOR, { 'src/all.xml': descriptor() }),
};
