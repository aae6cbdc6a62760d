import { isNoFile } from "./file-use.js";
import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  type ShellCommand,
  type Words,
} from "./script.js";
import { parseSearch } from "./searches.js";

/** Programs that print, encode or pack each file that they are given. */
const READERS =
  /^(?:[bxg]?z?cat|tac|bat|nl|head|tail|less|more|view|vim?|nvim|ex|nano|sqlite3|strings|xxd|od|hexdump|hd|base(?:32|64|nc)|uuencode|rev|cut|sort|uniq|paste|fold|fmt|column|pr|expand|comm|join|s?diff|iconv|split|gzip|bzip2|xz|zstd|lz4|brotli|zip|7za?|tar|gpg|age)$/;
/** The same, after a first operand that is a program of their own. */
const FILTERS = /^(?:sed|[gm]?awk|jq|yq)$/;
const COPIERS = /^(?:cp|mv|ln|link|install|rsync|ditto)$/;

function listOperandsRead(words: Words): Words {
  const program = getProgram(words);
  const search = parseSearch(words);
  if (search) return search.showsLines ? search.paths : [];
  if (program === "jq" && hasWord(words, /^-[cr]?n[cr]?$|^--null-input/))
    return words.filter((_, at) => /^--(?:raw|slurp)file$/.test(words[at - 2] ?? ""));
  if (FILTERS.test(program))
    return hasWord(words, /^-i|^--in-place/) ? [] : listOperands(words, ["-F", "-v"]).slice(1);
  if (program === "dd") return words.flatMap((word) => /^if=(.*)/.exec(word)?.slice(1) ?? []);
  if (program === "openssl")
    return hasWord(words, /^(?:-noout|-pubout|req|x509|dgst)$/)
      ? []
      : words.filter((_, at) => words[at - 1] === "-in");
  if (program === "git" && hasWord(words, /^(?:show|cat-file)$/))
    return words.flatMap((word) => /^[^:-]*:(.+)/.exec(word)?.slice(1) ?? []);
  if (program === "git")
    return hasWord(words, /^(?:blame|annotate|grep|--no-index)$/) ||
      (words.includes("log") && words.includes("-p"))
      ? listOperands(words, ["-e", "-S", "-G"]).slice(
          words.includes("grep") && !words.includes("-e") ? 2 : 1,
        )
      : [];
  if (program === "curl")
    return [
      ...words.filter((word) => word.startsWith("file://")),
      ...listOptionValues(words, "-K", "--config"),
    ];
  if (!READERS.test(program)) return [];
  // The names in a file of settings are no secret.
  if (program === "cut" && /-d ?= -f ?1(?: |$)/.test(words.join(" "))) return [];
  const listed = program === "zip" && words.includes("-x") ? words.indexOf("-x") : undefined;
  return listOperands(words.slice(0, listed), program === "tar" ? ["--exclude"] : []);
}

/** Lists the files whose contents a command prints, encodes or packs. */
export const listReadFiles = ({ words, redirects }: ShellCommand) =>
  [
    ...redirects.filter(({ writes }) => !writes).map(({ path }) => path),
    ...listOperandsRead(words),
  ].filter((path) => !isNoFile(path) && !/^\/dev\/(?:tcp|udp)\//.test(path));

/** Lists the files that a command copies, moves or links to, and the place that they go to. */
export function parseCopy(words: Words): { sources: Words; target: string } | undefined {
  if (!COPIERS.test(getProgram(words))) return undefined;
  const sources = listOperands(words, ["-t", "-m", "--exclude"]);
  const [folder] = getProgram(words) === "rsync" ? [] : listOptionValues(words, "-t");
  return { target: folder ? `${folder}/` : (sources.pop() ?? "."), sources };
}
