import type { Compilable, CompiledQuery } from "kysely";
import type { Reader } from "../database.js";
import type { Dialect } from "../dialect.js";

/**
 * Returns a function that runs a query, which is compiled only once for each dialect. Use it for a
 * query that every request makes, where building costs more than running. `build` gets placeholders
 * instead of the values, so it may bind them but must not inspect them.
 */
export function compileOnce<Values extends unknown[], Row>(
  build: (reader: Reader, ...values: Values) => Compilable<Row>,
) {
  const placeholders = Array.from({ length: Math.max(build.length - 1, 0) }, () => Symbol());
  const compiled = new Map<Dialect["name"], CompiledQuery<Row>>();

  return async (reader: Reader, ...values: Values): Promise<Row[]> => {
    const query =
      compiled.get(reader.dialect.name) ?? build(reader, ...(placeholders as Values)).compile();
    compiled.set(reader.dialect.name, query);
    const parameters = query.parameters.map((one) =>
      typeof one === "symbol" ? values[placeholders.indexOf(one)] : one,
    );
    return (await reader.tables().executeQuery<Row>({ ...query, parameters })).rows;
  };
}
