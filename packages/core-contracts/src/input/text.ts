/** Files are UTF-8. A byte-order mark is dropped, and any other encoding throws: see `fileFault`. */
export const createTextDecoder = () => new TextDecoder("utf-8", { fatal: true });

/** The object that a text holds as JSON, or undefined if it holds anything else. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
