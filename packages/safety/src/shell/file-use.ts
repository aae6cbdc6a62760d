import { basename } from "node:path";
import { extractPaths } from "../paths/paths.js";
import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  type ShellCommand,
  type Words,
} from "./script.js";
import { isNarrowSearch, parseSearch } from "./searches.js";
import { predictFoundPaths } from "./wrappers.js";

const listAllOperands = (words: Words) => listOperands(words);
const listLaterOperands = (words: Words) => listOperands(words).slice(1);

function listCopyTargets(words: Words): string[] {
  const named = listOptionValues(words, "-t", "--target-directory");
  const isNamed = named.length > 0 && getProgram(words) !== "rsync";
  const sources = listOperands(words, isNamed ? ["-t"] : []);
  // The destination may be a folder, in which each source keeps its name.
  return (isNamed ? named : sources.splice(-1)).flatMap((to) => [
    to,
    ...sources.map((from) => `${to}/${basename(from).replace(/^\.\.$|\0/g, "_")}`),
  ]);
}

function listInPlaceEdits(words: Words): string[] {
  if (!hasWord(words, /^-[a-zA-Z0]*i|^--in-place/)) return [];
  const scripts = listOptionValues(words, "-e", "-f", "--expression", "--file");
  // macOS's sed takes an empty word after -i.
  const operands = listOperands(words).filter((word) => word !== "" && !scripts.includes(word));
  return scripts.length > 0 ? operands : operands.slice(1);
}

const listLastInPlaceEdit = (words: Words) =>
  hasWord(words, /^(?:-i|--in-?place)$/) ? listOperands(words).slice(-1) : [];

function listTarWrites(words: Words): string[] {
  const [, mode = "", archive = ""] = words;
  if (/^-?[a-zA-Z]*x/.test(mode) || hasWord(words, /^-(?=[a-zA-Z]*$).*x|^--extract$/))
    return [listOptionValues(words, "-C", "--directory")[0] ?? "./*"];
  if (!/^-?[a-zA-Z]*[cru]/.test(mode) || mode.startsWith("--")) return [];
  return /^\w*f/.test(mode) ? [archive] : listOptionValues(words, "-f", "--file");
}

/** For each common program, the words that name files it changes. Other programs are not analysed. */
const WRITERS = new Map(
  Object.entries<(words: Words) => string[]>({
    rm: listAllOperands,
    rmdir: listAllOperands,
    unlink: listAllOperands,
    shred: listAllOperands,
    tee: listAllOperands,
    sponge: listAllOperands,
    yq: listLastInPlaceEdit,
    awk: listLastInPlaceEdit,
    gawk: listLastInPlaceEdit,
    gzip: listAllOperands,
    gunzip: listAllOperands,
    // A new link leads later writes to wherever it points.
    mv: (words) => [...listAllOperands(words), ...listCopyTargets(words)],
    ln: listAllOperands,
    link: listAllOperands,
    cp: listCopyTargets,
    install: listCopyTargets,
    rsync: listCopyTargets,
    sed: listInPlaceEdits,
    perl: listInPlaceEdits,
    tar: listTarWrites,
    chown: listLaterOperands,
    chgrp: listLaterOperands,
    chmod: (words) =>
      hasWord(words, /^-[rwx]+$/) ? listAllOperands(words) : listLaterOperands(words),
    mkdir: (words) => listOperands(words, ["-m"]),
    touch: (words) => listOperands(words, ["-d", "-r", "-t"]),
    truncate: (words) => listOperands(words, ["-s", "-r"]),
    dd: (words) => words.flatMap((word) => (word.startsWith("of=") ? word.slice(3) : [])),
    curl: (words) => listOptionValues(words, "-o", "--output", "--output-dir"),
    wget: (words) => listOptionValues(words, "-O", "-P", "--output-document", "--directory-prefix"),
    sort: (words) => listOptionValues(words, "-o", "--output"),
    git: (words) => [
      ...listOptionValues(words, "--output"),
      ...(words[1] === "clone" ? listOperands(words, ["-b", "--branch", "--depth"]).slice(2) : []),
    ],
    openssl: (words) => words.filter((_, at) => words[at - 1] === "-out"),
    unzip: (words) => listOptionValues(words, "-d"),
    find: (words) => [
      ...(words.includes("-delete") ? predictFoundPaths(words) : []),
      ...listOptionValues(words, "-fprint", "-fprintf", "-fls"),
    ],
  }),
);

export const isNoFile = (path: string) =>
  /^(-?|\/dev\/(null|zero|stdin|stdout|stderr|tty|u?random|fd\/\d+))$/.test(path);

export function listWrittenPaths({
  words,
  redirects,
  input = words[1] ?? "",
}: ShellCommand): string[] {
  const patched = getProgram(words) === "apply_patch" ? extractPaths(input) : [];
  const redirected = redirects.filter(({ writes }) => writes).map(({ path }) => path);
  return [...redirected, ...patched, ...(WRITERS.get(getProgram(words))?.(words) ?? [])].filter(
    (path) => !isNoFile(path),
  );
}

/** As in socat's `UNIX-LISTEN:PATH,fork` and `OPEN:PATH`, and in `--bind=unix://PATH`. */
const ADDRESS = /^(?:[\w-]+=)?(?:unix(?:-[a-z]+)?|g?open|create?):(?:\/\/(?=\/))?([^,]+)/i;
/** As in a container's `-v PATH:/inside`. */
const MOUNT = /^(?:--volume=)?([/~][^:]*):\//;

/** Every word that could be a path, also after the `=` or `@` of an option, and in a socket's or a file's address. */
export function listNamedPaths({ words, redirects }: ShellCommand): string[] {
  const given = /^(echo|printf)$/.test(getProgram(words)) ? [] : words.slice(1);
  const sought = given.indexOf(parseSearch(words)?.operand ?? "\n");
  if (sought !== -1) given.splice(sought, 1);
  const paths = given.flatMap((word) => [
    ...(word.startsWith("-") ? [] : [word]),
    ...(/^(?:[\w.-]*[=@]+|-\w(?=[/~]))(.+)$/.exec(word)?.slice(1) ?? []),
    ...(ADDRESS.exec(word)?.slice(1) ?? []),
    ...(MOUNT.exec(word)?.slice(1) ?? []),
  ]);
  return [...redirects.map(({ path }) => path), ...paths].filter(
    (path) => !isNoFile(path) && path.length <= 1000 && !path.includes("\n"),
  );
}

/** Whether a command removes, moves or changes the permissions of a whole folder tree. */
export const altersTrees = ({ words }: ShellCommand) =>
  /^(rm|mv|chmod|chown|find|rsync)$/.test(getProgram(words));

/** Whether a command copies or shows what is in a whole folder tree. A search for ordinary words does not. */
export const readsTrees = ({ words }: ShellCommand) =>
  !isNarrowSearch(words) &&
  (/^(tar|zip|rsync|rg|ag|ack)$/.test(getProgram(words)) ||
    (/^([ef]?grep|cp|scp)$/.test(getProgram(words)) &&
      hasWord(words, /^-[a-zA-Z]*[rRa]|^--recursive/)));
