import { getProgram, listOperands, listOptionValues, type Words } from "./script.js";

/** Lists the folders whose files a static web server gives to whoever asks. */
export function listServedFolders(words: Words): Words {
  const named = listNamedFolders(words);
  return named?.length === 0 ? ["."] : (named ?? []);
}

/** Undefined if the command is no such server. */
function listNamedFolders(words: Words): Words | undefined {
  const program = getProgram(words);
  if (/^python[\d.]*$/.test(program))
    return listOptionValues(words, "-m").some((name) =>
      /^(?:http\.server|SimpleHTTPServer)$/.test(name),
    )
      ? listOptionValues(words, "-d", "--directory")
      : undefined;
  if (program === "php") return words.includes("-S") ? listOptionValues(words, "-t") : undefined;
  if (program === "ruby" && words.includes("httpd")) return listOperands(words, ["-e", "-p"]);
  return /^(?:serve|(?:http|live)-server|miniserve|darkhttpd)(?:@.*)?$/.test(program)
    ? listOperands(words, ["-p", "-l", "-a", "--port", "--listen"])
    : undefined;
}
