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

/** It fetches no reference, and its patterns take linear time. As 2020-12 has it, `format` is a note and no rule. */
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
