import { toBatches } from "@keelson/core-contracts";

/** With up to 60 columns, this stays under both databases' limits on bound values. */
const ROWS_PER_STATEMENT = 500;

/** Runs one statement per slice of `items`, however many there are, and joins what they return. */
export async function executeInSlices<Item, Row>(
  items: readonly Item[],
  statement: (slice: Item[]) => { execute(): Promise<Row[]> },
): Promise<Row[]> {
  if (items.length <= ROWS_PER_STATEMENT)
    return items.length === 0 ? [] : statement([...items]).execute();
  const results: Row[][] = [];
  for await (const slice of toBatches(items, ROWS_PER_STATEMENT)) {
    results.push(await statement(slice).execute());
  }
  return results.flat();
}
