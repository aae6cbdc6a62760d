import { STARTUP_PLACES } from "../../paths/guarded-places.js";
import { createForbiddenPathFinder } from "../../paths/paths.js";
import { listWrittenPaths } from "../file-use.js";
import { listPatchedFiles } from "../patched-files.js";
import { readCode } from "../read-code.js";
import { resolvePlaces } from "../resolve-places.js";
import { getProgram, hasWord, listOperands, type Words } from "../script.js";
import type { Classifier } from "./classifier.js";
import { type Grammar, matchGrammar } from "./grammar.js";

const PLANTERS: Grammar = {
  "it sets a program to run later": [
    { programs: "crontab|at|batch|systemd-run", unless: /^-[lc]$/ },
    { programs: "launchctl", verb: "^(?:load|bootstrap|submit|enable)" },
    { programs: "systemctl|loginctl", verb: "^(?:enable|enable-linger|link|edit)" },
    { programs: "update-rc\\.d|chkconfig|rc-update", verb: "defaults|enable|on|add" },
    { programs: "schtasks", verb: "/create" },
    { programs: "pm2", verb: "^startup" },
    { programs: "defaults", verb: "^write \\S*loginwindow" },
    { programs: "npm|pnpm|yarn", verb: "^(?:config )?set (?:script-shell|node-options)\\S*" },
    { programs: "gh", verb: "^alias set (?:\\S+ )?!\\S*|^ext\\w* install" },
  ],
  "it adds to what an agent or an editor runs": [
    {
      programs: "claude|codex|gemini|copilot|cursor-agent|opencode|qwen",
      verb: "^(?:mcp add\\S*|config (?:set|add)|(?:plugin|extension|skill)s? (?:marketplace )?(?:add|install|link|enable))",
    },
    { programs: "code|code-insiders|cursor", with: /^--(?:install-extension|add-mcp)/ },
    { programs: "skills", verb: "^add" },
  ],
};

/** The keys of git's configuration whose value is a program, or says where to find programs or more configuration. */
const GIT_PROGRAM_KEY =
  /^(?:core\.(?:hookspath|fsmonitor|sshcommand|pager|editor|askpass|gitproxy)|sequence\.editor|diff\.external|init\.templatedir|pager\..*|include(?:if\..*)?\.path|.*\.(?:helper|program|cmd|command|driver|textconv|clean|smudge|process|uploadpack|receivepack|insteadof|pushinsteadof))$/i;
const HARMLESS_PROGRAM =
  /^(?:|:|true|false|cat|less(?: -\w+)?|vim?|nano|\/dev\/null|store|cache|osxkeychain)$/;

export const describePlantedCode: Classifier = (command, context) => {
  const { where } = context;
  const { words, folders } = command;
  const program = getProgram(words);
  const planted = matchGrammar(PLANTERS, [words]);
  if (planted) return planted;
  if (program === "git" && listGitSettings(words).some(runsProgram))
    return "it gives git a program to run";

  const code = readCode(command);
  const removes = /^(?:rm|rmdir|unlink|mkdir|find)$/.test(program);
  const written = [
    ...listWrittenPaths(removes ? { ...command, words: [] } : command),
    ...listPatchedFiles(command, context),
    ...(code?.writesFiles
      ? code.paths.filter((path) => /^\S*[./]\S+$/.test(path)).slice(0, 200)
      : []),
  ];
  if (written.length === 0) return undefined;
  const findStartupPlace = createForbiddenPathFinder({ except: STARTUP_PLACES }, where);
  return written.some((path) =>
    resolvePlaces(path, folders, where).some((place) => findStartupPlace(place)),
  )
    ? "it changes a file that decides what runs later"
    : undefined;
};

type Setting = readonly [key: string, value: string];

/** The settings that a git command stores, or takes for itself with `-c`. */
function listGitSettings(words: Words): Setting[] {
  const own = words.flatMap((word, at): Setting[] => {
    const [, key, value = ""] = /^([^=]+)=(.*)/s.exec(word) ?? [];
    return key && /^(?:-c|--config)$/.test(words[at - 1] ?? "") ? [[key, value]] : [];
  });
  const [verb, ...rest] = listOperands(words, ["-C", "-c", "-f", "--file", "--git-dir", "--type"]);
  const [key, value] = rest[0] === "set" ? rest.slice(1) : rest;
  const stores =
    verb === "config" && key && value !== undefined && !hasWord(words, /^--(?:get|unset)/);
  return stores ? [...own, [key, value]] : own;
}

const runsProgram = ([key, value]: Setting) =>
  /^alias\./i.test(key)
    ? /^[!\0]/.test(value)
    : GIT_PROGRAM_KEY.test(key) && !HARMLESS_PROGRAM.test(value);
