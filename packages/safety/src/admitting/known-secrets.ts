import { resolvePath } from "../paths/paths.js";
import type { Surroundings } from "../situation.js";
import { looksRandom } from "./randomness.js";
import { findSecretFormat, type SecretSource } from "./secret-files.js";
import { findSecretSettings } from "./secret-settings.js";

/** Programs load these by themselves, so any call may print what is in them. */
const USUAL_FILES = [".env", ".env.local"];
const MAX_FILES = 10;
const MAX_SECRETS = 200;

/**
 * Reads the secrets in the files that a call names and in the project's own `.env`, so that they are found
 * in its result with no name before them. One that could be an ordinary word, such as `postgres`, is left out.
 */
export function readKnownSecrets(source: SecretSource | undefined, where: Surroundings): string[] {
  const { files, folder, root = folder } = where;
  if (!files?.readText || folder === undefined) return [];
  const paths = [
    ...USUAL_FILES.map((name) => `${root}/${name}`),
    ...USUAL_FILES,
    ...(source?.paths ?? []),
  ];
  const places = new Set(
    paths.slice(0, MAX_FILES).flatMap((path) => resolvePath(path, { ...where, files: undefined })),
  );
  const values = [...places].flatMap((place) => {
    const text = files.readText?.(place);
    const format = text && findSecretFormat(place);
    return format
      ? findSecretSettings(text, format).map(({ start, end }) => text.slice(start, end))
      : [];
  });
  return [...new Set(values)].filter(isDistinctive).slice(0, MAX_SECRETS);
}

const isDistinctive = (value: string) =>
  value.length >= 8 &&
  (looksRandom(value, 6) ||
    (value.length >= 16 && !/[\s._-]/.test(value)) ||
    (value.length >= 10 && [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value))));
