/* The English word lists that `parseClaim` uses. */

const toWordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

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
  "tab space",
  "single double",
  "short long brief detailed concise verbose",
  "main master trunk",
  "squash rebase",
  "npm pnpm yarn bun",
  "postgres mysql mariadb sqlite mongodb dynamodb",
  "jest vitest mocha",
  "rest graphql grpc",
  "aws gcp azure",
  "jenkins circleci buildkite travis",
  "redux zustand mobx",
  "react vue svelte angular",
  "mit apache gpl agpl bsd",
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
    config: "configuration",
  }),
);
