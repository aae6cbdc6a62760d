import { basename } from "node:path";
import { pathsIn } from "../paths/paths.js";
import { type Command, has, operandsOf, programOf, valuesOf, type Words } from "./script.js";
import { foundPaths } from "./wrappers.js";

const every = (words: Words) => operandsOf(words);
const allButTheFirst = (words: Words) => operandsOf(words).slice(1);

function target(words: Words): string[] {
  const named = valuesOf(words, "-t", "--target-directory");
  const isNamed = named.length > 0 && programOf(words) !== "rsync";
  const sources = operandsOf(words, isNamed ? ["-t"] : []);
  // The destination may be a folder, in which each source keeps its name.
  return (isNamed ? named : sources.splice(-1)).flatMap((to) => [
    to,
    ...sources.map((from) => `${to}/${basename(from).replace(/^\.\.$|\0/g, "_")}`),
  ]);
}

function editedInPlace(words: Words): string[] {
  if (!has(words, /^-[a-zA-Z0]*i|^--in-place/)) return [];
  const scripts = valuesOf(words, "-e", "-f", "--expression", "--file");
  // macOS's sed takes an empty word after -i.
  const operands = operandsOf(words).filter((word) => word !== "" && !scripts.includes(word));
  return scripts.length > 0 ? operands : operands.slice(1);
}

function changedByTar(words: Words): string[] {
  const [, mode = "", archive = ""] = words;
  if (/^-?[a-zA-Z]*x/.test(mode) || has(words, /^(-[a-zA-Z]*x[a-zA-Z]*|--extract)$/))
    return [valuesOf(words, "-C", "--directory")[0] ?? "./*"];
  if (!/^-?[a-zA-Z]*[cru]/.test(mode) || mode.startsWith("--")) return [];
  return /^\w*f/.test(mode) ? [archive] : valuesOf(words, "-f", "--file");
}

/**
 * For each common program, the words that name files it changes. Other programs are not analysed.
 */
const WRITERS = new Map<string, (words: Words) => string[]>(
  Object.entries({
    rm: every,
    rmdir: every,
    unlink: every,
    shred: every,
    tee: every,
    gzip: every,
    gunzip: every,
    // A new link leads later writes to wherever it points.
    mv: (words: Words) => [...every(words), ...target(words)],
    ln: every,
    cp: target,
    install: target,
    rsync: target,
    sed: editedInPlace,
    perl: editedInPlace,
    tar: changedByTar,
    chown: allButTheFirst,
    chgrp: allButTheFirst,
    chmod: (words: Words) => (has(words, /^-[rwx]+$/) ? every(words) : allButTheFirst(words)),
    mkdir: (words: Words) => operandsOf(words, ["-m"]),
    touch: (words: Words) => operandsOf(words, ["-d", "-r", "-t"]),
    truncate: (words: Words) => operandsOf(words, ["-s", "-r"]),
    dd: (words: Words) => words.flatMap((word) => (word.startsWith("of=") ? word.slice(3) : [])),
    curl: (words: Words) => valuesOf(words, "-o", "--output", "--output-dir"),
    wget: (words: Words) => valuesOf(words, "-O", "-P", "--output-document", "--directory-prefix"),
    sort: (words: Words) => valuesOf(words, "-o", "--output"),
    git: (words: Words) => [
      ...valuesOf(words, "--output"),
      ...(words[1] === "clone" ? operandsOf(words, ["-b", "--branch", "--depth"]).slice(2) : []),
    ],
    unzip: (words: Words) => valuesOf(words, "-d"),
    find: (words: Words) => [
      ...(words.includes("-delete") ? foundPaths(words) : []),
      ...valuesOf(words, "-fprint", "-fprintf", "-fls"),
    ],
  }),
);

const isNoFile = (path: string) =>
  /^(-?|\/dev\/(null|zero|stdin|stdout|stderr|tty|u?random|fd\/\d+))$/.test(path);

export function writtenBy({ words, redirects, input = words[1] ?? "" }: Command): string[] {
  const patched = programOf(words) === "apply_patch" ? pathsIn(input) : [];
  const redirected = redirects.filter(({ writes }) => writes).map(({ path }) => path);
  return [...redirected, ...patched, ...(WRITERS.get(programOf(words))?.(words) ?? [])].filter(
    (path) => !isNoFile(path),
  );
}

/** Every word that could be a path, also after the `=` or `@` of an option. */
export function namedBy({ words, redirects }: Command): string[] {
  const given = /^(echo|printf)$/.test(programOf(words)) ? [] : words.slice(1);
  const paths = given.flatMap((word) => [
    ...(word.startsWith("-") ? [] : [word]),
    ...(/^(?:[\w.-]*[=@]+|-\w(?=[/~]))(.+)$/.exec(word)?.slice(1) ?? []),
  ]);
  return [...redirects.map(({ path }) => path), ...paths].filter(
    (path) => !isNoFile(path) && path.length <= 1000 && !path.includes("\n"),
  );
}

/** Whether a command removes, moves or changes the permissions of a whole folder tree. */
export const altersTrees = ({ words }: Command) =>
  /^(rm|mv|chmod|chown|find|rsync)$/.test(programOf(words));

/** Whether a command reads a whole folder tree. */
export const readsTrees = ({ words }: Command) =>
  /^(tar|zip|rsync|rg|ag)$/.test(programOf(words)) ||
  (/^(grep|cp|scp)$/.test(programOf(words)) && has(words, /^-[a-zA-Z]*[rRa]|^--recursive/));
