import { layerRules } from './scripts/lib/layer-rules.js';
import { inRoot } from './scripts/lib/paths.js';

const MAX_FILE_LINES = 250;

const errors = (...names) => Object.fromEntries(names.map((name) => [name, 'error']));

/** The rules of the category `correctness` that need types, which only the source has. */
const NEEDING_TYPES = [
  'typescript/await-thenable',
  'typescript/no-array-delete',
  'typescript/no-base-to-string',
  'typescript/no-duplicate-type-constituents',
  'typescript/no-floating-promises',
  'typescript/no-for-in-array',
  'typescript/no-implied-eval',
  'typescript/no-meaningless-void-operator',
  'typescript/no-misused-spread',
  'typescript/no-redundant-type-constituents',
  'typescript/no-unsafe-unary-minus',
  'typescript/no-useless-default-assignment',
  'typescript/require-array-sort-compare',
  'typescript/restrict-template-expressions',
  'typescript/unbound-method',
];

const ALL_CODE = {
  ...Object.fromEntries(NEEDING_TYPES.map((name) => [name, 'off'])),
  ...errors(
    'eqeqeq',
    'no-array-constructor',
    'no-case-declarations',
    'no-empty',
    'no-fallthrough',
    'no-prototype-builtins',
    'no-regex-spaces',
    'no-unexpected-multiline',
    'no-useless-assignment',
    'no-var',
    'prefer-const',
    'prefer-rest-params',
    'prefer-spread',
    'preserve-caught-error',
    'typescript/no-empty-object-type',
    'typescript/no-explicit-any',
    'typescript/no-namespace',
    'typescript/no-require-imports',
    'typescript/no-unnecessary-type-constraint',
    'typescript/no-unsafe-function-type',
  ),
  'max-lines': ['error', MAX_FILE_LINES],
  'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
  'typescript/ban-ts-comment': ['error', { minimumDescriptionLength: 10 }],
};

/** Node's own types declare these, so the type checker would let them pass. */
const NOT_IN_NODE_22 = ['AsyncDisposableStack', 'DisposableStack', 'Float16Array', 'SuppressedError', 'URLPattern'].map(
  (name) => ({ name, message: 'The core also runs on Node 22, which lacks it.' }),
);

const ONLY_STRINGS = { allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false };

const SOURCE = {
  ...errors(
    ...NEEDING_TYPES,
    'no-useless-constructor',
    'typescript/no-deprecated',
    'typescript/no-dynamic-delete',
    'typescript/no-extraneous-class',
    'typescript/no-generated-empty-object-type',
    'typescript/no-invalid-void-type',
    'typescript/no-misused-promises',
    'typescript/no-non-null-asserted-nullish-coalescing',
    'typescript/no-non-null-assertion',
    'typescript/no-unnecessary-boolean-literal-compare',
    'typescript/no-unnecessary-condition',
    'typescript/no-unnecessary-template-expression',
    'typescript/no-unnecessary-type-arguments',
    'typescript/no-unnecessary-type-assertion',
    'typescript/no-unnecessary-type-conversion',
    'typescript/no-unnecessary-type-parameters',
    'typescript/no-unsafe-argument',
    'typescript/no-unsafe-assignment',
    'typescript/no-unsafe-call',
    'typescript/no-unsafe-class-instance-assignment',
    'typescript/no-unsafe-enum-assignment',
    'typescript/no-unsafe-enum-comparison',
    'typescript/no-unsafe-member-access',
    'typescript/no-unsafe-return',
    'typescript/only-throw-error',
    'typescript/prefer-promise-reject-errors',
    'typescript/prefer-reduce-type-parameter',
    'typescript/prefer-return-this-type',
    'typescript/related-getter-setter-pairs',
    'typescript/require-await',
    'typescript/unified-signatures',
    'typescript/use-unknown-in-catch-callback-variable',
  ),
  'no-restricted-globals': ['error', ...NOT_IN_NODE_22],
  'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
  'typescript/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
  'typescript/restrict-plus-operands': ['error', { ...ONLY_STRINGS, allowNumberAndString: false }],
  'typescript/restrict-template-expressions': ['error', { ...ONLY_STRINGS, allowNumber: true }],
  'typescript/return-await': ['error', 'error-handling-correctness-only'],
  'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
};

export default {
  plugins: ['typescript', 'react'],
  jsPlugins: [inRoot('scripts/lib/import-rules.js')],
  categories: { correctness: 'error' },
  options: { typeAware: true, denyWarnings: true, reportUnusedDisableDirectives: 'error' },
  env: { builtin: true, node: true },
  rules: ALL_CODE,
  overrides: [
    { files: ['**/*.js'], rules: errors('no-redeclare', 'no-undef') },
    { files: ['{shared,electron,renderer}/**'], rules: SOURCE },
    { files: ['renderer/**'], rules: errors('react/rules-of-hooks', 'react/unsupported-syntax') },
    // Playwright tests hold functions that run in the page.
    { files: ['test/**'], env: { browser: true } },
    // It is one list of what each piece is handed, and is of most use read whole.
    { files: ['electron/core/agent/build-agent.ts'], rules: { 'max-lines': ['error', 2 * MAX_FILE_LINES] } },
    ...layerRules,
  ],
};
