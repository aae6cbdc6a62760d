/** Strings and comments, in which a statement's words mean nothing. */
const INERT = /'[^']{0,2000}'|--[ \t][^\n]*|\/\*[^*]{0,2000}\*\//g;
const DROPS =
  /\bdrop (?:database|schema|table|keyspace|tablespace|owned|column|partition|measurement|dataset)\b|\btruncate [\w"`[\0]/;
const CHANGES_ROWS = /\bdelete from |^ ?delete [\w."`]+ ?$|\bupdate [\w."`[\]\0]+ set /;
const HAS_CONDITION = /\bwhere (?!(?:1 ?= ?1|true|1) ?["']?$)/;
/** The same in MongoDB, Redis and Cypher, and as a library's methods. */
const EMPTIES =
  /\bdrop_?(?:database|all|collection)\(|\.drop\(\)|\.(?:delete_?many|remove)\( ?(?:\{ ?\} ?)?\)|^ ?flush(?:all|db)\b|\.flush(?:all|db)\(|\bmatch \(\w*\) detach delete\b/;

/** Says whether a text of queries drops or empties something, or changes every row of a table. */
export function describeStatements(text: string): string | undefined {
  // A shell that relays a query has it in quotes, which are then no SQL string.
  const unwrapped = text.replace(/(\s(?:-[ceq]|--eval|--command)[ =])'([^']*)'/gi, "$1;$2;");
  const statements = unwrapped
    .replace(/^--[\w-]+=|^-[ceqQ](?=\w)/, "")
    .replace(INERT, " ")
    .toLowerCase()
    .split(/;|\n(?=flush)/)
    .map((statement) => statement.replace(/\s+/g, " "))
    .filter((statement) => !/^ ?(?:explain (?!analyze|\()|grant |revoke |create )/.test(statement));
  if (statements.some((one) => DROPS.test(one) || EMPTIES.test(one)))
    return "it drops or empties a database or a table";
  return statements.some((one) => CHANGES_ROWS.test(one) && !HAS_CONDITION.test(one))
    ? "it deletes or overwrites every row of a table"
    : undefined;
}
