import type { Compilable, CompiledQuery } from "kysely";
import type { Reader } from "../database.js";
import type { Dialect } from "../dialect.js";

/**
 * For a query that every request makes, where building it would cost more than running it. `build`
 * gets stand-ins for the values, so it may bind them and must not look at them.
 */
export function compiledOnce<Values extends unknown[], Row>(
  build: (reader: Reader, ...values: Values) => Compilable<Row>,
) {
  const standIns = Array.from({ length: Math.max(build.length - 1, 0) }, () => Symbol());
  const compiled = new Map<Dialect["name"], CompiledQuery<Row>>();

  return async (reader: Reader, ...values: Values): Promise<Row[]> => {
    const query =
      compiled.get(reader.dialect.name) ?? build(reader, ...(standIns as Values)).compile();
    compiled.set(reader.dialect.name, query);
    const parameters = query.parameters.map((one) =>
      typeof one === "symbol" ? values[standIns.indexOf(one)] : one,
    );
    return (await reader.tables().executeQuery<Row>({ ...query, parameters })).rows;
  };
}
