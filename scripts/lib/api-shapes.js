import { API, TypeFlags } from 'typescript/sync';
import { inRoot } from './paths.js';

const ID_NAME = /^id$|Ids?$/;

/** The type `Sent` as the `Shapes` of electron/core/machines/shape.ts. */
export function apiShapes() {
  const file = inRoot('shared', 'api', 'sent.ts');
  const api = new API({ cwd: inRoot() });
  try {
    const compilerOptions = { strict: true, allowImportingTsExtensions: true, resolveJsonModule: true, types: [] };
    const snapshot = api.createSnapshot({ createPrograms: [{ rootFiles: [file], compilerOptions }] });
    const { checker, program } = snapshot.operation.createdPrograms[0].getProject();
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    return describe(checker, checker.getDeclaredTypeOfSymbol(checker.getMemberInModuleExports(module, 'Sent')));
  } finally {
    api.close();
  }
}

function describe(checker, sent) {
  const table = [];
  const known = new Map();
  const fieldsOf = (type) => type.getProperties().map((field) => [field.name, checker.getTypeOfSymbol(field)]);

  /** `ids` says which kinds of value are ids in this place. */
  function add(type, ids = '') {
    const key = `${type.id} ${ids}`;
    if (!known.has(key)) {
      const index = table.push(null) - 1;
      known.set(key, index);
      table[index] = shapeOf(type, ids);
    }
    return known.get(key);
  }

  function shapeOf(type, ids) {
    const is = (flags) => (type.flags & flags) !== 0;
    if (is(TypeFlags.Unknown)) return { kind: 'json' };
    if (is(TypeFlags.Undefined | TypeFlags.Never)) return { kind: 'absent' };
    if (is(TypeFlags.Null)) return { kind: 'literal', value: null };
    if (is(TypeFlags.Boolean)) return { kind: 'boolean' };
    if (type.isLiteralType()) return { kind: 'literal', value: type.value };
    if (is(TypeFlags.Number)) return { kind: ids === '' ? 'number' : 'id' };
    if (is(TypeFlags.String | TypeFlags.TemplateLiteral)) return { kind: ids === 'text too' ? 'text-id' : 'string' };
    if (type.isUnionType()) {
      // The first that fits is taken, and keeps only its own keys, so the fuller ones go first.
      const size = (option) => (option.flags & TypeFlags.Primitive ? 0 : option.getProperties().length);
      const options = type.getTypes().toSorted((a, b) => size(b) - size(a));
      return { kind: 'union', options: options.map((option) => add(option, ids)) };
    }
    if (checker.isArrayType(type)) return { kind: 'array', item: add(checker.getTypeArguments(type)[0], ids) };
    if (checker.isTupleType(type) || !(type.isObjectType() || type.isIntersectionType()))
      throw new Error(`The API sends a ${checker.typeToString(type)}, which scripts/lib/api-shapes.js cannot check.`);
    return objectShape(type);
  }

  function objectShape(type) {
    const fields = fieldsOf(type);
    // An id in text is a call's or a conversation's, and counts within one agent, unless it names its agent beside it.
    const namesAgent = fields.some(([name]) => name === 'agentId');
    const idsOf = (name) =>
      (name === 'id' && namesAgent) || name === 'approvalId' ? 'text too' : ID_NAME.test(name) ? 'numbers' : '';
    const shaped = fields.map(([name, field]) => [name, add(field, idsOf(name))]);
    const isTag = ([, index]) => Number(table[index]?.kind === 'literal');
    const rest = type.getStringIndexType() ?? type.getNumberIndexType();
    // Tags first, so that the wrong member of a union is left at once.
    return { kind: 'object', fields: shaped.toSorted((a, b) => isTag(b) - isTag(a)), rest: rest ? add(rest) : null };
  }

  const { answers, push } = Object.fromEntries(fieldsOf(sent));
  return {
    answers: Object.fromEntries(fieldsOf(answers).map(([method, type]) => [method, add(type)])),
    push: add(push),
    table,
  };
}
