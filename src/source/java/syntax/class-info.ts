import type { JavaFile } from './java-file';
import type { Syntax } from './syntax';

export interface Parameter {
  name: string;
  type?: Syntax;
  variadic: boolean;
}

export interface Method {
  name: string;
  owner: ClassInfo;
  node: Syntax;
  parameters: Parameter[];
  body?: Syntax;
  isStatic: boolean;
}

export interface Field {
  name: string;
  owner: ClassInfo;
  node: Syntax;
  type?: Syntax;
  initializer?: Syntax;
  isStatic: boolean;
  isFinal: boolean;
}

export function isClassDeclaration(node: Syntax): boolean {
  return /^(class|interface|enum|record|annotation_type)_declaration$/.test(node.type);
}

export function hasModifier(declaration: Syntax, modifier: string): boolean {
  return (
    declaration
      .child('modifiers')
      ?.code.split(/[\s)]+/)
      .includes(modifier) ?? false
  );
}

export function annotationsOf(declaration: Syntax): Syntax[] {
  return declaration.child('modifiers')?.children.filter(({ type }) => type.endsWith('annotation')) ?? [];
}

export function annotationName(annotation: Syntax): string {
  return annotation.field('name')?.text.split('.').at(-1) ?? '';
}

export function annotationNamed(declaration: Syntax, name: string): Syntax | undefined {
  return annotationsOf(declaration).find((annotation) => annotationName(annotation) === name);
}

export function attribute(annotation: Syntax | undefined, name: string): Syntax | undefined {
  const given = annotation?.field('arguments')?.children ?? [];
  const pair = given.find((each) => each.type === 'element_value_pair' && each.field('key')?.text === name);
  if (pair) return pair.field('value');
  return name === 'value' ? given.find(({ type }) => type !== 'element_value_pair') : undefined;
}

/** The elements of an array attribute, whose braces are optional around a single one. */
export function elementsOf(value: Syntax | undefined): Syntax[] {
  if (!value) return [];
  return value.type === 'element_value_array_initializer' ? value.children : [value];
}

export function parametersOf(list: Syntax | undefined): Parameter[] {
  if (list?.type === 'identifier') return [{ name: list.text, variadic: false }];
  return (list?.children ?? []).map((node) => {
    if (node.type !== 'spread_parameter') {
      return { name: (node.field('name') ?? node).text, type: node.field('type'), variadic: false };
    }
    const type = node.children.find((child) => child.type !== 'modifiers');
    return { name: node.child('variable_declarator')?.text ?? '', type, variadic: true };
  });
}

/** The members of a class, interface, enum, record or anonymous class. */
export class ClassInfo {
  readonly file: JavaFile;
  /** Empty for an anonymous class. */
  readonly simpleName: string;
  readonly name: string;
  readonly binaryName: string;
  readonly members: Syntax[];
  private methodList?: Method[];
  private fieldMap?: Map<string, Field>;

  constructor(
    readonly node: Syntax,
    readonly outer?: ClassInfo,
  ) {
    this.file = node.file;
    this.simpleName = isClassDeclaration(node) ? (node.field('name')?.text ?? '') : '';
    const prefix = this.file.packageName && `${this.file.packageName}.`;
    const own = this.simpleName || String(node.start);
    this.name = outer ? `${outer.name}.${own}` : prefix + own;
    this.binaryName = outer ? `${outer.binaryName}$${own}` : prefix + own;
    const body = (node.field('body') ?? node.child('class_body'))?.children ?? [];
    this.members = body.flatMap((member) =>
      member.type === 'enum_body_declarations' ? member.children : member,
    );
  }

  get nameNode(): Syntax {
    return this.node.field('name') ?? this.node.field('type') ?? this.node;
  }

  /** The name to call it by in a message. */
  get label(): string {
    return this.simpleName || `an anonymous ${this.nameNode.text.replace(/<.*/s, '')}`;
  }

  get isInterface(): boolean {
    return this.node.type === 'interface_declaration' || this.node.type === 'annotation_type_declaration';
  }

  get isAbstract(): boolean {
    return this.isInterface || hasModifier(this.node, 'abstract');
  }

  get typeParameters(): string[] {
    const declared = this.node.field('type_parameters')?.children ?? [];
    return declared.map((parameter) => parameter.child('type_identifier')?.text ?? '');
  }

  /** The superclass first, if there is one. */
  get supertypes(): Syntax[] {
    if (this.node.type === 'object_creation_expression') return [this.nameNode];
    const interfaces = this.node.field('interfaces') ?? this.node.child('extends_interfaces');
    return [...(this.node.field('superclass')?.children ?? []), ...(interfaces?.children[0]?.children ?? [])];
  }

  get superclass(): Syntax | undefined {
    if (this.node.type === 'object_creation_expression') return this.nameNode;
    return this.node.field('superclass')?.children[0];
  }

  get nested(): ClassInfo[] {
    return this.members.filter(isClassDeclaration).map((node) => this.file.classAt(node));
  }

  /** Constructors are named `<init>`. */
  methods(name?: string): Method[] {
    this.methodList ??= this.members
      .filter(({ type }) => type === 'method_declaration' || type === 'constructor_declaration')
      .map((node) => ({
        name: node.type === 'method_declaration' ? (node.field('name')?.text ?? '') : '<init>',
        owner: this,
        node,
        parameters: parametersOf(node.field('parameters')),
        body: node.field('body'),
        isStatic: hasModifier(node, 'static'),
      }));
    return name === undefined ? this.methodList : this.methodList.filter((method) => method.name === name);
  }

  get fields(): Map<string, Field> {
    return (this.fieldMap ??= new Map(this.declaredFields().map((field) => [field.name, field])));
  }

  private declaredFields(): Field[] {
    const components = parametersOf(this.node.field('parameters')).map(({ name, type }): Field => ({
      name,
      type,
      owner: this,
      node: this.node,
      isStatic: false,
      isFinal: true,
    }));
    const declared = this.members.flatMap((node): Field[] => {
      if (node.type === 'enum_constant') {
        return [{ name: node.field('name')?.text ?? '', owner: this, node, isStatic: true, isFinal: true }];
      }
      if (node.type !== 'field_declaration' && node.type !== 'constant_declaration') return [];
      return node.childrenOf('variable_declarator').map((declarator) => ({
        name: declarator.field('name')?.text ?? '',
        owner: this,
        node,
        type: node.field('type'),
        initializer: declarator.field('value'),
        isStatic: this.isInterface || hasModifier(node, 'static'),
        isFinal: this.isInterface || hasModifier(node, 'final'),
      }));
    });
    return [...components, ...declared];
  }
}
