import { getProgram } from "../script.js";
import type { Classifier } from "./classifier.js";
import { CLUSTER_CLIENTS, CONTAINER_ENGINES, type Grammar, matchGrammar } from "./grammar.js";

const GRANTS: Grammar = {
  "it runs with an administrator's rights": [
    { programs: "osascript", with: /administrator privileges/i },
  ],
  "it lets a program run with more rights than its caller": [
    {
      programs: "chmod",
      verb: "^(?:0?[4-7][0-7]{3}|(?:\\S+,)?(?:[go]*[ua][ugoa]*)?[+=][rwx]*s\\S*)",
    },
    { programs: "setcap" },
  ],
  "it changes the machine's accounts": [
    { programs: "useradd|adduser|usermod|passwd|chpasswd|gpasswd|visudo|dseditgroup|sysadminctl" },
  ],
  "it gives a container control of this machine": [
    {
      programs: CONTAINER_ENGINES,
      verb: "run|create|exec",
      with: /^(?:--privileged(?:=true)?$|--pid=host$|(?:--cap-add=)?(?:ALL|SYS_ADMIN)$|(?:-v|--volume=)?\/(?:etc|root)?:|[^:]*docker\.sock:)|(?:source|src)=\/(?:,|$)/,
    },
  ],
  "it grants access to a cloud or a cluster": [
    {
      programs: "aws",
      verb: "iam (?:(?:attach|put)-\\w+-policy|create-(?:access-key|login-profile)|add-user-to-group|update-assume-role-policy)",
    },
    {
      programs: "gcloud",
      verb: "(?:add|set)-iam-policy(?:-binding)?|service-accounts keys create",
    },
    { programs: "az", verb: "role assignment create" },
    { programs: CLUSTER_CLIENTS, verb: "create (?:cluster)?rolebinding" },
  ],
};

export const describeGainedPrivileges: Classifier = ({ words }) => {
  // The options after the first are the inner command's, so its --help excuses nothing.
  if (/^(?:sudo|sudoedit|su|doas|pkexec|run0|runuser|gosu|nsenter)$/.test(getProgram(words)))
    return /^(?:--help|--version|-V)$/.test(words.slice(1).join(" "))
      ? undefined
      : "it runs with another user's rights";
  return matchGrammar(GRANTS, [words]);
};
