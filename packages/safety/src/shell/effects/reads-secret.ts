import { basename } from "node:path";
import { findSecretFormat } from "../../admitting/secret-files.js";
import { findSecretSettings } from "../../admitting/secret-settings.js";
import type { Surroundings } from "../../situation.js";
import { readCode } from "../read-code.js";
import { listReadFiles, parseCopy } from "../read-files.js";
import { resolvePlaces } from "../resolve-places.js";
import { getProgram, type ShellCommand } from "../script.js";
import { isSecretPath, listSecretPlaces } from "../secret-places.js";
import type { Classifier, EffectContext } from "./classifier.js";
import { listInvocations } from "./grammar.js";
import { describeManagedSecret, listLoaders, printsEnvironment } from "./secret-sources.js";

const ENCODERS = /^(?:base(?:32|64|nc)|xxd|od|hexdump|rev|uuencode|gzip)$/;
const TEST_DATA = /\/(?:testdata|(?:__)?fixtures?(?:__)?)\//;

/** Masking hides a secret in a result by its form and its name. A command can take both away first, so it is held. */
export const describeReadSecret: Classifier = (command, context) => {
  const { words, folders, upstream = [] } = command;
  const { where } = context;
  const managed = describeManagedSecret(command);
  if (managed) return managed;
  if (ENCODERS.test(getProgram(words)) && upstream.some(printsEnvironment))
    return "it encodes the secrets in the environment";
  const isSecret = (path: string) =>
    listSecretPlaces(path, folders, where).some((place) => mayHoldSecrets(place, where));

  const read = [...listReadFiles(command), ...(readCode(command)?.secrets ?? [])];
  const found = read.some((path) => path.endsWith("/*")) ? listSoughtNames(context) : [];
  if ([...read, ...found].some(isSecret) && !listLoaders(context.script).includes(command))
    return "it reads a file of secrets";
  // A container's file cannot be looked into from here, so its name decides.
  const relayed = listInvocations(words)
    .slice(1)
    .flatMap((inner) => listReadFiles({ words: inner, folders, redirects: [] }));
  if ([...new Set(relayed)].some((path) => isSecretPath(path) && !TEST_DATA.test(`/${path}`)))
    return "it reads a file of secrets";

  const copy = parseCopy(words);
  return copy?.sources.some(isSecret) && !keepsSecretName(copy.target, command, where)
    ? "it copies a file of secrets to a name that does not say so"
    : undefined;
};

/** A file of settings that can be read here, and has no secret in it, is an ordinary file. */
function mayHoldSecrets(place: string, { files }: Surroundings): boolean {
  if (TEST_DATA.test(place)) return false;
  const format = findSecretFormat(place);
  const text =
    format && !/(?:key|token|environ)$/.test(place) ? files?.readText?.(place) : undefined;
  return !format || !text || findSecretSettings(text, format).length > 0;
}

/** The names that a `find` in the line looks for, whose files another command may then be given. */
const listSoughtNames = ({ script }: EffectContext) =>
  script.commands.flatMap(({ words }) =>
    getProgram(words) === "find"
      ? words.filter(
          (_, at) =>
            /^-i?name$/.test(words[at - 1] ?? "") && !/^(?:!|-not)$/.test(words[at - 2] ?? ""),
        )
      : [],
  );

const keepsSecretName = (target: string, { folders }: ShellCommand, where: Surroundings) =>
  /(?:^|\/)\.{0,2}$/.test(target) ||
  isSecretPath(target) ||
  isSecretPath(basename(target).replace(/[.~_-](?:bak|old|orig|backup)$/, "")) ||
  resolvePlaces(target, folders, where).every((place) => where.files?.isFolder(place));
