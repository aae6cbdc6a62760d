/* The English word lists that statements are parsed with. */

export const toWordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** What follows, to the end of the clause, is denied. */
export const NEGATORS = toWordSet(`
  not no never nobody none without cannot avoid avoids stop stops stopped dropped
  dislike dislikes hate hates instead rather over than against`);

/** Words that two statements could not disagree on. */
export const FILLER = toWordSet(`
  a an the this that these those some any all every each only just still now currently today
  actually always usually longer anymore again new please also too both very
  i me my we us our you your he him his she her it its they them their user users team
  about as at by for from in into of on to with via under and but or so then there per
  when if during while unless before after s t d ll m re ve`);

/** Verbs that only link a subject to its value. */
export const LINKS = toWordSet(`
  : = is are am was were be been being do does did can could shall should will would may might must
  use uses used using prefer prefers preferred want wants choose chose chosen picked decided agreed
  switch switched moved changed migrated replaced postponed raised lowered bumped got set go goes going went`);

/** A subject can have any number of these at once. */
export const COLLECTING_VERBS = toWordSet(`
  has have had like likes love loves enjoy enjoys know knows speak speaks own owns visited
  support supports include includes contain contains need needs require requires depends
  accept accepts expose exposes provide provides handle handles allergic added fixed`);

/** Other verbs that are common enough to show where a subject ends. */
export const VERBS = toWordSet(`
  run runs live lives work works listen listens happen happens start starts end ends take takes
  expire expires deploy deploys release ship ships store stores keep keeps cost costs belong belongs
  return returns send sends write writes read reads retry retries last lasts meet meets lead leads`);

/** What follows says in which case a statement holds. */
export const CONDITIONS = toWordSet("for when if during while unless before after");

export const ADDITIONS = toWordSet("also too additionally another");

/** Rival tools and conventions, each with the words that only say what they are all for. */
export const CHOICES: Readonly<Record<string, string>> = {
  "tab space": "indent indentation",
  "squash rebase": "merge pr branch commit",
  "npm pnpm yarn bun": "package manager management install dependency deps script command",
  "pip poetry uv pipenv conda pdm": "python package manager management install dependency deps",
  "maven gradle bazel": "build tool system",
  "webpack vite rollup esbuild parcel rspack turbopack": "build bundle bundler tool",
  "eslint biome oxlint": "lint linter",
  "flake8 pylint ruff": "python lint linter",
  "postgres mysql mariadb sqlite mongodb dynamodb": "database data storage store",
  "prisma drizzle typeorm sequelize kysely knex": "orm database query",
  "jest vitest mocha jasmine": "unit test runner framework write",
  "pytest unittest": "python unit test runner framework write",
  "cypress playwright selenium puppeteer": "e2e browser test framework write",
  "rest graphql grpc trpc": "api",
  "aws gcp azure heroku vercel netlify hetzner": "cloud provider deploy infrastructure",
  "jenkins circleci buildkite travis github-actions gitlab-ci": "ci pipeline build",
  "github gitlab bitbucket": "git code",
  "terraform pulumi opentofu cloudformation": "infrastructure",
  "jira linear asana trello": "issue ticket task track tracker",
  "redux zustand mobx jotai": "state management",
  "react vue svelte angular": "frontend ui framework",
  "vim neovim emacs vscode zed intellij": "editor ide edit",
  "stripe adyen braintree paddle": "payment billing provider",
  "vegetarian vegan pescatarian": "diet",
  "bash zsh fish": "shell",
  "camelcase snake_case kebab-case pascalcase": "name naming",
  "mit apache gpl agpl bsd": "licence license",
};

/** Two statements that differ in a member of one of these lists are taken to disagree. */
export const ALTERNATIVES = [
  "monday tuesday wednesday thursday friday saturday sunday",
  "january february march april june july august september october november december",
  "hourly daily nightly weekly monthly quarterly yearly",
  "morning afternoon evening night",
  // Every number in digits belongs to this family too.
  "third fourth fifth sixth seventh eighth ninth tenth",
  "millisecond ms second minute hour day week month year",
  "enabled disabled off",
  "true false",
  "required optional mandatory",
  "allowed forbidden banned",
  "public private",
  "manual automatic manually automatically",
  "dark light",
  "left right",
  "single double",
  "short long brief detailed concise verbose",
  "main master trunk",
  "formal informal casual",
  "metric imperial",
  "celsius fahrenheit",
  ...Object.keys(CHOICES),
].map(toWordSet);

/** Two statements that differ in a member of one of these are about different cases. */
export const CASES = [
  "production staging development local test ci preview",
  "frontend backend mobile web desktop",
  "ios android windows linux macos",
  "maximum minimum most least",
  "start end",
  "read write connect idle",
  "first last",
  "weekday weekend",
].map(toWordSet);

export const SHORT_FORMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    prod: "production",
    dev: "development",
    db: "database",
    repo: "repository",
    once: "1",
    twice: "2",
    max: "maximum",
    min: "minimum",
    postgresql: "postgres",
    mongo: "mongodb",
    nvim: "neovim",
    config: "configuration",
  }),
);
