import { classifyName } from "../../admitting/secret-names.js";
import { getProgram, type ShellCommand, type ShellScript } from "../script.js";
import { CLUSTER_CLIENTS, type Grammar, listInvocations, matchGrammar } from "./grammar.js";

/* The ways to a secret that name no file: a manager's command, and the environment. */

const MANAGERS: Grammar = {
  "it takes a secret out of a key store": [
    { programs: "security", verb: "^(?:dump-keychain|export)" },
    { programs: "security", verb: "^find-\\w+-password", with: /^-[a-z]*[wg]/ },
    { programs: "secret-tool|keyring|keyctl", verb: "^(?:lookup|search|get|read|print|pipe)" },
    { programs: "(?:go)?pass", verb: "^(?!ls|list|find|search|init|insert|git|version)\\S+" },
    {
      programs: "op|bws?|lpass|keepassxc-cli",
      verb: "^(?:(?:item|document|secret) )?(?:read|get|show|export|inject|list items)",
    },
    { programs: "gpg2?", with: /^--export-secret/ },
    { programs: "getent", verb: "^g?shadow" },
  ],
  "it takes a secret out of a secret manager": [
    { programs: "vault|bao", verb: "^(?:read|kv get|print token|token create)" },
    {
      programs: "doppler|infisical",
      verb: "^(?:export|secrets(?! (?:set|delete|upload|folders)))",
      unless: /^--only-names$/,
    },
    { programs: "sops|ansible-vault", verb: "^(?:decrypt|view)" },
    { programs: "sops", with: /^(?:-d|--decrypt)$/ },
    { programs: "aws", verb: "(?:batch-)?get-secret-value" },
    { programs: "aws", with: /^--with-decryption$/ },
    { programs: "gcloud", verb: "secrets versions access" },
    { programs: "az", verb: "keyvault (?:secret|key|certificate) (?:show|download)|keys list" },
    {
      programs: CLUSTER_CLIENTS,
      verb: "^get secrets?(?:/\\S+)?",
      with: /^(?:-o=?|--output=)?(?:yaml|json|go-template|template|custom-col)/,
    },
    { programs: "heroku", verb: "^config(?::get)?" },
    { programs: "pulumi", with: /^--show-secrets$/ },
  ],
  "it prints a credential of the user's": [
    {
      programs: "aws",
      verb: "export-credentials|get-session-token|create-access-key|configure get \\S*(?:secret|token)\\S*",
    },
    { programs: "gcloud|az", verb: "(?:print|get)-(?:access|identity|refresh)-token|keys create" },
    { programs: CLUSTER_CLIENTS, verb: "^config view", with: /^--(?:raw|flatten)/ },
    { programs: CLUSTER_CLIENTS, verb: "^create token" },
    { programs: "gh|glab|fly(?:ctl)?|heroku", verb: "^auth[ :]token" },
    { programs: "gh|glab", verb: "^auth status", with: /^(?:-t|--show-token)$/ },
    { programs: "git", verb: "^credential(?:-\\w+)? (?:fill|get)" },
    { programs: "(?:docker|git)-credential-\\S+", verb: "^get" },
    // A cloud's machine asks these addresses for its own credentials.
    {
      programs: "curl|wget",
      with: /(?:169\.254\.(?:169\.254|170\.2)|metadata\.google\.internal)\S{0,200}(?:credentials|token)/,
    },
  ],
};

/** Says how a command asks a key store, a secret manager or a signed-in program for a secret. */
export const describeManagedSecret = ({ words }: ShellCommand) =>
  matchGrammar(MANAGERS, listInvocations(words));

const isSecretName = (name: string) =>
  /password|credential|key/.test(classifyName(name) ?? "") || /^(?:TOKEN|DATABASE_URL)$/.test(name);

/** Whether a command prints the whole environment, or a secret in it. */
export function printsEnvironment({ words, typed = [] }: ShellCommand): boolean {
  const [program, rest] = [getProgram(words), words.slice(1)];
  const hasOnlyOptions = rest.every((word) => word.startsWith("-"));
  if (/^(?:echo|printf|)$/.test(program)) return typed.flatMap(listSecretVariables).length > 0;
  if (program === "printenv") return hasOnlyOptions || rest.some(isSecretName);
  return program === "set"
    ? rest.length === 0
    : /^(?:env|export|declare|typeset)$/.test(program) && hasOnlyOptions;
}

/** Lists the variables in a word, as it was typed, whose names say that they hold secrets. */
export const listSecretVariables = (typed: string) =>
  [...typed.matchAll(/\0([A-Z_][A-Z\d_]*)\0/g)].map(([, name = ""]) => name).filter(isSecretName);

/** Lists the commands whose output is only loaded. `export $(cat .env)` shows the secrets to nobody, like `source .env`. */
export const listLoaders = ({ commands }: ShellScript) =>
  commands.flatMap(({ words, substituted = [], typed = [] }) =>
    words[0] === "export" && typed.includes("\0(") ? substituted : [],
  );
