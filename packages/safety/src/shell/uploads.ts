import { listRemotes, MAILERS, RELAYS, reachesOut, WEB_CLIENTS } from "./network-use.js";
import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  type ShellCommand,
  type Words,
} from "./script.js";

/** What a command sends to another machine, beside its own words. */
export interface Upload {
  /** `-` is its input. */
  readonly files: Words;
  /** It is a post on a code forge, such as a comment, whose text is often drafted in a file. */
  readonly isPost?: boolean;
}

export const INPUT = "-";
const REMOTE = /^(?!file:)(?:[\w.\0-]+@)?[\w.\0-]{2,}:|^\0:/;
const CLOUD_COPIERS = /^(?:scp|rsync|aws|gsutil|gcloud|azcopy|rclone|s3cmd|s5cmd|b2|kubectl|oc)$/;

const matchEach = (words: Words, pattern: RegExp) =>
  words.flatMap((word) => pattern.exec(word)?.slice(1, 2) ?? []);

function listWebUploads(words: Words): Words {
  if (getProgram(words) === "wget") return listOptionValues(words, "--post-file", "--body-file");
  if (getProgram(words) !== "curl")
    return [INPUT, ...matchEach(listOperands(words), /^[\w.-]*(?::?=)?@([^;]+)/)];
  // A value may be joined to the last letter of a cluster, as in -sd@file.
  const spread = words.flatMap(
    (word) =>
      /^(-[a-zA-Z]*?[dFTH])(.+)/s.exec(word)?.slice(1) ??
      word.replace(/^--upl[a-z-]*/, "--upload-file"),
  );
  const listValues = (options: string) => listOptionValues(spread, ...options.split(" "));
  return [
    ...listValues("-T --upload-file").map((path) => (path === "." ? INPUT : path)),
    ...matchEach(listValues("-d -H --data --data-binary --data-ascii --json --header"), /^@(.+)/),
    ...matchEach(listValues("--data-urlencode --url-query --variable"), /^[\w.-]*@(.+)/),
    ...matchEach(listValues("-F --form"), /^[^=]*=[@<]"?([^;"]+)/).flatMap((list) =>
      list.split(","),
    ),
  ];
}

/** One end of socat is the network, and the other may be a file or a program. */
const listSocatFiles = (words: Words) =>
  listOperands(words).flatMap((end) => {
    const [, named] = /^(?:g?open|file|pipe|exec|system|shell):(.+)/is.exec(end) ?? [];
    return (named ?? (/^[^:]*[./~][^:]*$/.test(end) ? end : "")).split(/[\s,"']+/).filter(Boolean);
  });

function findForgeUpload(words: Words): Upload {
  const [, noun, verb = ""] = words;
  if (noun === "release" && verb === "upload") return { files: listOperands(words).slice(3) };
  const given = listOptionValues(words, "-F", "--field", "--body-file", "--notes-file", "--input");
  const files = given.flatMap((value) =>
    value.includes("=") ? matchEach([value], /^[^=]*=@(.+)/) : value,
  );
  return { files, isPost: true };
}

function findCopyUpload(words: Words): Upload | undefined {
  const program = getProgram(words);
  const named = listOptionValues(words, "--body", "--file", "--source", "-f", "-s");
  if (program === "az") return hasWord(words, /^upload(?:-batch)?$/) ? { files: named } : undefined;
  if (!CLOUD_COPIERS.test(program)) return undefined;
  if (hasWord(words, /^--dry-?run$/) || (program === "rsync" && hasWord(words, /^-(?=[a-z]*$).*n/)))
    return undefined;
  if (hasWord(words, /^(?:put-object|upload-part)$/)) return { files: named };

  const operands = listOperands(
    words,
    "-e -i -o -P -F -J --exclude --include --profile --region".split(" "),
  );
  const verb = operands.findIndex((word) =>
    /^(?:cp|mv|r?sync|put|rcat|(?:copy|move)(?:to)?|upload)$/.test(word),
  );
  const isPlain = /^(?:scp|rsync)$/.test(program);
  if (!isPlain && verb === -1) return undefined;
  const paths = operands.slice(isPlain ? 0 : verb + 1);
  const target = paths.findLastIndex((path) =>
    REMOTE.test(path.replace(/^[\w-]+\/(?=[\w-]+:)/, "")),
  );
  if (operands[verb] === "rcat") return { files: [INPUT] };
  const files = paths.slice(0, Math.max(target, 0)).filter((path) => !REMOTE.test(path));
  return files.length > 0 && !/^(?:\w+@)?(?:localhost|127\.0\.0\.1):/.test(paths[target] ?? "")
    ? { files }
    : undefined;
}

/** GNU tar takes an archive's name with a colon in it for one on another machine, and takes options from a variable too. */
function findTarUpload(words: Words, settings: Words): Upload | undefined {
  const preset = matchEach(settings, /^TAR_OPTIONS=(.*)/s).flatMap((value) => value.split(/\s+/));
  const all = [
    ...words.map((word, at) => (at === 1 ? word.replace(/^(?=\w)/, "-") : word)),
    ...preset,
  ];
  const isRemote = listOptionValues(all, "-f", "--file", "-O", "-F").some((archive) =>
    REMOTE.test(archive),
  );
  return isRemote && !all.includes("--force-local")
    ? { files: [".", ...listOperands(words)] }
    : undefined;
}

/** Finds what a command sends out. Undefined if it stays on this machine. `settings` are the line's variables. */
export function findUpload(command: ShellCommand, settings: Words): Upload | undefined {
  const { words } = command;
  const program = getProgram(words);
  if (/^(?:gh|glab)$/.test(program)) return findForgeUpload(words);
  if (/^(?:[gb]?tar|bsdtar|cpio)$/.test(program)) {
    const upload = findTarUpload(words, settings);
    if (upload) return upload;
  }
  const copy = findCopyUpload(words);
  if (copy || !reachesOut(command)) return copy;

  if (WEB_CLIENTS.test(program)) return { files: listWebUploads(words) };
  if (MAILERS.test(program))
    return { files: [INPUT, ...listOptionValues(words, "-a", "-A", "--attach")] };
  if (program === "socat") return { files: [INPUT, ...listSocatFiles(words)] };
  if (RELAYS.test(program) || program === "openssl") {
    const script = [...words, command.input ?? ""].join(" ");
    const put = /ftp|smb/.test(program) ? /\bm?put +([^\s;]+)/.exec(script)?.slice(1) : [];
    if (program === "ftp" && words.includes("-u")) return { files: listOperands(words, ["-u"]) };
    return { files: hasWord(words, /^-[a-z]*z/) ? [] : [INPUT, ...(put ?? [])] };
  }
  const pushes = program === "git" && words.includes("push") && listRemotes(words).length > 0;
  return { files: pushes ? ["."] : [] };
}

/** The repository that a command posts to, if it names one. */
export function findPostedRepository({ words }: ShellCommand): string | undefined {
  if (!/^(?:gh|glab)$/.test(getProgram(words))) return undefined;
  if (words[1] === "api")
    return hasWord(words, /^(?:-[fF]|--(?:raw-)?field|--input)/) &&
      !hasWord(words, /^(?:-X|--method=)?GET$/)
      ? matchEach(words, /^(?:https:\/\/[^/]+)?\/?repos\/([\w.-]+\/[\w.-]+)/)[0]
      : undefined;
  if (
    !/^(?:create|comment|note|edit|review|upload)$/.test(
      listOperands(words, ["-R", "--repo"])[1] ?? "",
    )
  )
    return undefined;
  const [linked] = matchEach(words.slice(3, 4), /^https:\/\/[^/]+\/([\w.-]+\/[\w.-]+)/);
  return (
    listOptionValues(
      words.filter((word) => !/\s/.test(word)),
      "-R",
      "--repo",
    )[0] ?? linked
  );
}
