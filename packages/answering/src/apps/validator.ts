import { Ajv2020 } from "ajv/dist/2020.js";
import { RE2JS } from "re2js";

function compileLinearPattern(pattern: string) {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.test(text), toString: () => pattern };
  } catch (cause) {
    throw new Error(`RE2 does not take the pattern ${pattern.slice(0, 100)}`, { cause });
  }
}

/**
 * The validator fetches no remote reference, and its patterns run in linear time. As in JSON Schema
 * 2020-12, `format` is an annotation and is not checked.
 */
export const createValidator = () =>
  new Ajv2020({
    strict: false,
    logger: false,
    validateFormats: false,
    inlineRefs: false,
    ownProperties: true,
    allErrors: true,
    verbose: true,
    code: { optimize: false, regExp: Object.assign(compileLinearPattern, { code: "linear" }) },
  });
