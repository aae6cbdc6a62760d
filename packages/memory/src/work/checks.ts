/* What a command checks, and whether another command checks all of that too. */

/** What a check is for, by the words of its command or of a question about it. */
const PURPOSES = {
  lint: /lint|clippy|\b(?:vet|ruff|biome|flake8|rubocop)\b/i,
  typecheck: /\b(?:type[- ]?check\w*|mypy|pyright)\b/i,
  build: /\b(?:build\w*|built|compil\w+|tsc)\b|^make$/i,
  test: /\b(?:py|vi|unit)?test(?:s|ing)?\b|\b(?:jest|mocha|rspec|specs?)\b/i,
  fmt: /fmt\b|\b(?:format\w*|prettier)\b/i,
};
export type Purpose = keyof typeof PURPOSES;

export const listPurposes = (text: string) =>
  (Object.keys(PURPOSES) as Purpose[]).filter((purpose) => PURPOSES[purpose].test(text));

const listOperands = (part: string) => part.split(" ").filter((word) => !word.startsWith("-"));

/** Goes by a command's first words, since a path may be named anything. Installing a tool does not run it. */
export function findPurpose(part: string): Purpose | undefined {
  const [program = "", ...rest] = listOperands(part);
  const words = [program.split("/").at(-1), ...rest.slice(0, 2).filter((one) => !/[/.]/.test(one))];
  if (program === "git" || words.some((word) => /^(?:install|add|i|get)$/.test(`${word}`)))
    return undefined;
  return listPurposes(words.join(" "))[0];
}

/** Each language's own tools. A task runner such as `make` may run any of them. */
const TOOLCHAINS = [
  /^(?:npm|npx|pnpm|yarn|bunx?|node|tsc|jest|vitest|mocha|eslint|biome|prettier)$/,
  /^(?:python[\d.]*|pytest|uv|poetry|ruff|mypy|flake8)$/,
  /^(?:go|gofmt|golangci-lint)$/,
  /^(?:cargo|rustfmt)$/,
];
const NAME_OPTION = /^(?:--?run|-k|-t|-g|--grep|--filter|--testNamePattern)$/;
const VALUE_OPTION = /^(?:-[jnpo]|--?(?:count|timeout|parallel|reporter|config|tb|maxWorkers))$/;

/** How much a check takes in. With no paths or no names, it is not narrowed by them. */
function parseCheck(part: string, purpose: Purpose) {
  const words = part.replace(/ (--?(?:run|tags|grep|filter|testNamePattern))=/g, " $1 ").split(" ");
  const start = words.findIndex((word) => PURPOSES[purpose].test(word));
  const program = words[0]?.split("/").at(-1) ?? "";
  const check = {
    toolchain: TOOLCHAINS.find((tools) => tools.test(program)),
    /** The `e2e` of a script `test:e2e`, or of Go's build tags. */
    suite: words[start]?.split(":")[1],
    paths: [] as string[],
    names: [] as string[],
  };
  for (let at = start + 1; at < words.length; at++) {
    const word = words[at] ?? "";
    if (word === "-tags") check.suite = words[++at];
    else if (NAME_OPTION.test(word) && words[at + 1])
      check.names.push(...`${words[++at]}`.split("|"));
    else if (VALUE_OPTION.test(word)) at++;
    else if (!/^-|^(?:run|check)$/.test(word))
      check.paths.push(word.replace(/^\.\/|\/?\.\.\.$|^\.$/g, ""));
  }
  return check;
}

/** A script or a subcommand is part of a command's name, as in `npm run migrate`. */
function nameCommand(part: string): string {
  const words = listOperands(part);
  return words.slice(0, /^(?:run|exec|compose)$/.test(words[1] ?? "") ? 3 : 2).join(" ");
}

/** Whether one command's passing shows that what failed in another now works. Passing fewer tests does not. */
export function isCovered(failed: string, passed: string): boolean {
  const purpose = findPurpose(failed);
  if (!purpose) return nameCommand(failed) === nameCommand(passed);
  if (purpose !== findPurpose(passed)) return false;
  const [wanted, run] = [parseCheck(failed, purpose), parseCheck(passed, purpose)];
  if (wanted.toolchain && run.toolchain && wanted.toolchain !== run.toolchain) return false;
  const isUsual = (suite?: string) => suite === undefined || /^(?:unit|fix)$/.test(suite);
  const hasSuite =
    wanted.suite === run.suite ||
    /^(?:ci|all|fix)$/.test(run.suite ?? "") ||
    // Build tags only add files.
    (isUsual(wanted.suite) && (run.suite === undefined || passed.includes(" -tags")));
  const takesAll = (wider: string[], narrower: string[]) =>
    wider.length === 0 ||
    (narrower.length > 0 ? narrower : [""]).every((one) => wider.some((it) => one.startsWith(it)));
  // A test's name says which it is, from whatever folder it was run.
  const isByName = run.names.length > 0;
  return (
    hasSuite && (isByName ? takesAll(run.names, wanted.names) : takesAll(run.paths, wanted.paths))
  );
}
