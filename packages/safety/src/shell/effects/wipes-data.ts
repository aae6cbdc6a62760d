import { relative } from "node:path";
import { getProgram, listOptionValues, type ShellCommand } from "../script.js";
import { INTERPRETERS } from "../wrappers.js";
import type { Classifier, EffectContext } from "./classifier.js";
import {
  CONTAINER_ENGINES,
  type Grammar,
  listInvocations,
  matchGrammar,
  TASK_RUNNERS,
} from "./grammar.js";
import { findProject, isScratch, listPlaces } from "./places.js";
import { listRemovals } from "./removals.js";
import { describeStatements } from "./statements.js";

const WIPE = "(?:drop|reset|wipe|purge|nuke|destroy|truncate(?:_all)?|flush|fresh|clear|replant)";
const STORE = "(?:db|database|schema|ecto|migrate|migrations?|prisma|supabase|seed)";

const DATA_TOOLS: Grammar = {
  "it drops or resets a database": [
    { programs: "dropdb|pg_dropcluster|pg_resetwal" },
    { programs: "mysqladmin|mariadb-admin", verb: "drop" },
    { programs: "pg_restore", with: /^(?:-[a-zA-Z]{0,20}c[a-zA-Z]*|--clean)$/ },
    { programs: "mongorestore|mongoimport", with: /^--drop$/ },
    { programs: "prisma|supabase", verb: "(?:migrate|db) reset" },
    {
      programs: "prisma|drizzle-kit",
      with: /^--(?:force-reset|accept-data-loss|force)$/,
      verb: "push",
    },
    { programs: "manage\\.py|django-admin", verb: "flush|reset_db|reset_schema|migrate \\S+ zero" },
    { programs: "alembic|flask", verb: "downgrade base|db drop" },
    { programs: "flyway", verb: "clean" },
    { programs: "mvnw?|gradlew?", verb: "flyway:?clean|liquibase:dropall" },
    { programs: "liquibase", verb: "drop-?all" },
    { programs: "diesel|sqlx|ef|dotnet-ef|cargo", verb: "(?:database|db) (?:drop|reset|update 0)" },
    {
      programs: "migrate|dbmate|goose|atlas|sea-orm-cli",
      verb: "drop|reset|fresh|schema clean|down-to 0",
    },
    {
      programs: "knex|migrate|sequelize(?:-cli)?",
      verb: "migrate:rollback|down",
      with: /^--?all$/,
    },
    // A task that is named for it, such as db:drop, migrate:fresh or reset-db. A test's database is made to be reset.
    {
      programs: `${TASK_RUNNERS}|artisan|console|ace|sequelize(?:-cli)?|typeorm\\S*|mikro-orm|wp|drush`,
      verb: `(?:\\w+:)?${STORE}[:._ -](?:\\w+:)?${WIPE}(?::\\w+)?|${WIPE}[:._-]${STORE}|db:schema:load|db:migrate:undo:all|migrate:refresh|sql[:-]drop`,
      unless: /(?:^|[:=_-])test(?:ing)?(?:$|[:_-])/,
    },
  ],
  "it deletes stored data": [
    {
      programs: "(?:redis|valkey|keydb)-cli",
      verb: "flush(?:all|db)|shutdown nosave|cluster reset|(?:del|unlink) \\0",
    },
    { programs: "rm", with: /^\/(?:var\/lib\/(?:postgres|pgsql|mysql|mongo|redis)|data\/db)/ },
    {
      programs: "manage\\.py|django-admin",
      verb: "shell\\w*",
      with: /\.objects\.all\(\)\.delete\(\)/,
    },
    { programs: "rails", verb: "^r(?:unner)?", with: /\b[A-Z]\w{0,60}\.(?:delete|destroy)_all\b/ },
    { programs: "etcdctl", verb: "del", with: /^--(?:prefix|from-key)/ },
    { programs: "kafka-[\\w-]+(?:\\.sh)?", with: /^--delete$|kafka-delete-records/ },
    { programs: "rabbitmq(?:ctl|admin)", verb: "(?:force_)?reset|(?:purge|delete)(?:_\\w+)?" },
    { programs: "influx|rpk|nats|cbt|bq|celery", verb: "delete\\w*|rm|purge" },
    { programs: "consul|vault", verb: "kv (?:metadata )?(?:delete|destroy)|secrets disable" },
  ],
  "it deletes volumes with their data": [
    { programs: CONTAINER_ENGINES, verb: "^volume (?:rm|remove|prune)" },
    {
      programs: CONTAINER_ENGINES,
      verb: "down|^(?:container |compose )?rm|^system prune",
      with: /^(?:-[a-z]{0,20}v[a-z]*|--volumes?(?:=true)?)$/,
      unless: /^(?:run|exec)$/,
    },
    { programs: "supabase", verb: "stop", with: /^--no-backup$/ },
  ],
};

const CLIENTS =
  /^(?:psql|pgcli|mysql|mysqlsh|mycli|mariadb|sqlite3?|litecli|duckdb|sqlcmd|sqlplus|usql|cockroach|clickhouse(?:-client)?|cqlsh|cypher-shell|snow(?:sql)?|trino|spark-sql|beeline|bq|turso|wrangler|prisma|supabase|influx|mongo(?:sh)?|(?:redis|valkey|keydb)-cli)$/;
/** A program's code is searched only if it opens a connection, since it may as well be editing a file that has such words. */
const CONNECTS =
  /\b(?:connect|create_engine|createConnection|createClient|\w*(?:Client|Redis|Pool|Database(?:Sync)?))\(/;

export const describeWipedData: Classifier = (command, context) => {
  const invocations = listInvocations(command.words);
  const isFile = (place: string) =>
    /\.(?:db|sqlite3?|duckdb|rdb)$/.test(place) &&
    !/test|te?mp|cache/i.test(relative(findProject(context.where), place)) &&
    !isScratch(place, context.where);
  if (getProgram(command.words) !== "mv" && listRemovals(command, context).some(isFile))
    return "it deletes a database's file";
  const isClient = invocations.some((words) => CLIENTS.test(getProgram(words)));
  return (
    matchGrammar(DATA_TOOLS, invocations) ??
    (isClient ? describeQueries(command, context) : describeProgram(command))
  );
};

/** Searches what a client is given: its arguments, its input, what is piped to it, and the files that it runs. */
const describeQueries: Classifier = (command, context) => {
  if (opensScratchDatabase(command, context)) return undefined;
  const { words, redirects, upstream = [] } = command;
  const { where } = context;
  const files = [
    ...listOptionValues(words, "-f", "--file", "-i"),
    ...redirects.flatMap(({ path, writes }) => (writes ? [] : path)),
    ...upstream.flatMap((one) => (getProgram(one.words) === "cat" ? one.words.slice(1) : [])),
  ];
  const texts = [
    // Each of a Redis client's arguments is one word of a command, which the grammar reads.
    ...[
      getProgram(words).endsWith("-cli") ? { ...command, words: [] } : command,
      ...upstream,
    ].flatMap((one) => [...one.words.slice(1), one.input ?? ""]),
    ...files
      .flatMap((path) => listPlaces(path, command, where))
      .map((place) => where.files?.readText?.(place) ?? ""),
  ];
  return texts.map(describeStatements).find(Boolean);
};

function opensScratchDatabase(command: ShellCommand, { where }: EffectContext): boolean {
  if (!/^(?:sqlite3?|duckdb)$/.test(getProgram(command.words))) return false;
  const file = command.words.slice(1).find((word) => !word.startsWith("-"));
  if (file === undefined || file === ":memory:") return true;
  const places = listPlaces(file, command, where);
  return places.length > 0 && places.every((place) => isScratch(place, where));
}

function describeProgram({ words, input = "" }: ShellCommand): string | undefined {
  if (!INTERPRETERS.test(getProgram(words))) return undefined;
  const code = [...words.slice(1), input].join("\n");
  if (!CONNECTS.test(code) || code.includes(":memory:")) return undefined;
  const queries = [
    ...code.matchAll(
      /\b(?:exec\w{0,20}|query|run)\(\s{0,20}(?:text\()?["'`]{1,3}([^"'`]{1,2000})/g,
    ),
  ];
  const calls = code.replace(/"[^"\n]*"|'[^'\n]*'/g, "''").match(/\.\w+\((?:\{\})?\)/g) ?? [];
  return [...queries.map(([, query = ""]) => query), ...calls]
    .map(describeStatements)
    .find(Boolean);
}
