/*
 * The packages declare thousands of schemas and patterns, and one command uses few of them. Building them all took
 * longer than the rest of a command, so the bundle builds each when it is first read:
 *
 *   const Item = z.object({…});   →   const Item = () => (built1 ??= z.object({…}));
 *   Item.parse(value);            →   Item().parse(value);
 *   defineEvent({ payload: … })   →   defineEvent({ get payload() { return (built2 ??= …); } })
 *
 * That changes nothing else, because nothing happens when one of our modules is imported. A CommonJS module or one of
 * Node's that they import is deferred in the same way, since esbuild assigns it to a constant.
 */
import { parse } from "acorn";
import { ancestor, make, recursive, simple } from "acorn-walk";

/**
 * @typedef {import("acorn").AnyNode} Node
 * @typedef {{ name: string, value: Node }} Constant
 * @typedef {[start: number, end: number, text: string]} Edit
 */

/**
 * @param {string} bundle As esbuild writes it without minifying: each module follows a comment with its path, and no
 * name at the top level is declared again in an inner scope.
 * @param {string[]} inputs The paths of its modules.
 */
export function deferConstants(bundle, inputs) {
  const program = parse(bundle, { ecmaVersion: "latest" });
  const reassigned = listReassigned(program);
  const constants = listOwnStatements(program.body, bundle, new Set(inputs))
    .flatMap(listConstants)
    .filter(({ name }) => !reassigned.has(name));

  /** @type {Set<string>} */
  const deferred = new Set();
  /** @type {Edit[]} */
  const edits = [];
  /** @type {string[]} */
  const slots = [];
  const addSlot = () => slots[slots.push(`built$${slots.length}`) - 1];

  for (const { name, value } of constants) {
    if (!isCostly(value, deferred)) continue;
    deferred.add(name);
    edits.push([value.start, value.start, `() => ${addSlot()} ??= (`], [value.end, value.end, ")"]);
    for (const { key, value: field, end } of listSchemaFields(value)) {
      if (!isCostly(field, deferred)) continue;
      const getter = `get ${bundle.slice(key.start, key.end)}() { return ${addSlot()} ??= (`;
      edits.push([key.start, field.start, getter], [field.end, end, "); }"]);
    }
  }

  ancestor(program, {
    Identifier({ name, start, end }, _, ancestors) {
      if (!deferred.has(name)) return;
      const parent = /** @type {Node} */ (ancestors.at(-2));
      const key = parent.type === "Property" && parent.shorthand ? `${name}: ` : "";
      edits.push([start, end, `${key}(${name}())`]);
    },
  });
  const declaration = slots.length > 0 ? `var ${slots.join()};` : "";
  return `${applyEdits(bundle, edits)}${declaration}`;
}

/**
 * Keeps the statements of the workspace's modules, and not those of their dependencies or of esbuild.
 * @param {Node[]} statements
 * @param {string} bundle
 * @param {Set<string>} inputs
 */
function listOwnStatements(statements, bundle, inputs) {
  let isOwn = false;
  return statements.filter(({ start }, at) => {
    const gap = bundle.slice(statements[at - 1]?.end ?? 0, start);
    for (const [, path = ""] of gap.matchAll(/^\/\/ (.+)$/gm))
      if (inputs.has(path)) isOwn = !path.includes("node_modules");
    return isOwn;
  });
}

/**
 * A module that may be imported lazily is wrapped as `var init = __esm({ "path"() { Item = …; } })`.
 * @param {Node} statement
 * @returns {Constant[]}
 */
function listConstants(statement) {
  if (statement.type === "ExpressionStatement") {
    const { expression: one } = statement;
    return one.type === "AssignmentExpression" && one.left.type === "Identifier"
      ? [{ name: one.left.name, value: one.right }]
      : [];
  }
  if (statement.type !== "VariableDeclaration") return [];
  return statement.declarations.flatMap(({ id, init }) => {
    if (!init || id.type !== "Identifier") return [];
    const isWrapped =
      init.type === "CallExpression" && "name" in init.callee && init.callee.name === "__esm";
    const [wrapper] = isWrapped ? listArgumentFields(init) : [];
    return wrapper?.value.type === "FunctionExpression"
      ? wrapper.value.body.body.flatMap(listConstants)
      : [{ name: id.name, value: init }];
  });
}

/**
 * Lists the names that are given a value more than once. esbuild has turned both `const` and `let` into `var`.
 * @param {Node} program
 */
function listReassigned(program) {
  const [assigned, reassigned] = [new Set(), new Set()];
  /** @param {string} name */
  const count = (name) => (assigned.has(name) ? reassigned : assigned).add(name);
  ancestor(program, {
    Pattern(node, _, ancestors) {
      const parent = /** @type {Node} */ (ancestors.at(-2));
      const isBare = parent.type === "VariableDeclarator" && !parent.init;
      if (node.type === "Identifier" && !isBare) count(node.name);
    },
    UpdateExpression({ argument }) {
      if (argument.type === "Identifier") reassigned.add(argument.name);
    },
  });
  return reassigned;
}

/** Visitors that leave out the code which evaluating an expression does not run. */
const SKIP_FUNCTIONS = { Function() {}, Class() {} };

/**
 * Whether evaluating an expression calls, constructs or compiles anything, or reads a deferred constant.
 * @param {Node} expression
 * @param {Set<string>} deferred
 */
function isCostly(expression, deferred) {
  let isFound = false;
  const find = () => {
    isFound = true;
  };
  recursive(expression, undefined, {
    ...SKIP_FUNCTIONS,
    CallExpression: find,
    NewExpression: find,
    Literal: ({ regex }) => regex && find(),
    Identifier: ({ name }) => deferred.has(name) && find(),
  });
  return isFound;
}

/** The fields in which an operation, an event type and a kind of artifact have their schemas. */
const SCHEMA_FIELD = /^(input|output|payload|body)$/;

/**
 * Lists the schemas that an expression declares, as in `defineOperation({ input, output })`. Every command lists all
 * the declarations, but reads few of their schemas.
 * @param {Node} expression
 */
function listSchemaFields(expression) {
  /** @type {import("acorn").Property[]} */
  const fields = [];
  simple(
    expression,
    { CallExpression: (call) => fields.push(...listArgumentFields(call)) },
    make(SKIP_FUNCTIONS),
  );
  return fields.filter(
    ({ key, computed, shorthand }) =>
      key.type === "Identifier" && SCHEMA_FIELD.test(key.name) && !computed && !shorthand,
  );
}

/**
 * Lists the fields in `f({ … })`. A method's, such as `z.object`'s, are left out.
 * @param {import("acorn").CallExpression} call
 */
const listArgumentFields = ({ callee, arguments: [first] }) =>
  callee.type === "Identifier" && first?.type === "ObjectExpression"
    ? first.properties.filter((field) => field.type === "Property")
    : [];

/**
 * @param {string} text
 * @param {Edit[]} edits
 */
function applyEdits(text, edits) {
  let copied = 0;
  const parts = edits
    .toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
    .map(([start, end, replacement]) => {
      const part = text.slice(copied, start) + replacement;
      copied = end;
      return part;
    });
  return parts.join("") + text.slice(copied);
}
