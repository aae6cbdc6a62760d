import { isLoopback, parseUrl } from "../../provenance/links.js";
import { getProgram, listOperands, listOptionValues, type Words } from "../script.js";
import type { Classifier } from "./classifier.js";
import {
  CLUSTER_CLIENTS,
  CONTAINER_ENGINES,
  type Grammar,
  listInvocations,
  matchGrammar,
  TASK_RUNNERS,
  TERRAFORMS,
} from "./grammar.js";
import { isRehearsal } from "./rehearsal.js";

/** A verb alone, or as a part of a name such as `delete-bucket` or `apps:destroy`. */
const inName = (verbs: string) => `(?:\\w+[:-]){0,3}(?:${verbs})(?:[:-][\\w:-]+)?`;
const DELETE = inName("delete|destroy|terminate|purge|deregister|teardown");

const CLOUDS =
  "aws|gcloud|az|azd|oci|ibmcloud|aliyun|doctl|hcloud|linode(?:-cli)?|vultr-cli|scw|civo|exo|openstack|cf|heroku|fly(?:ctl)?|vercel|netlify|railway|render|wrangler|firebase|supabase|neon(?:ctl)?|pscale|turso|atlas|amplify|eb|copilot|modal|databricks|confluent|stripe";
const CLUSTERS = `${CLUSTER_CLIENTS}|eksctl|kops|kind|k3d|minikube|rosa|argocd|flux|istioctl|helm|helmfile|skaffold|kubeadm|talosctl|nomad`;

const INFRASTRUCTURE: Grammar = {
  "it tears down deployed infrastructure": [
    {
      programs: `${TERRAFORMS}|pulumi|cdk|cdktf|aws-cdk|sam|serverless|sls|sst|azd`,
      verb: "destroy(?:-all)?|delete|remove|down|(?:state|stack) rm|force-unlock",
    },
    { programs: TERRAFORMS, verb: "apply", with: /^--?destroy/ },
    { programs: "aws-nuke|cloud-nuke" },
    {
      programs: TASK_RUNNERS,
      verb: `^(?:run )?(?:\\w+[:-])?(?:destroy|nuke)(?:[:-]\\w+)?`,
      unless: /rails$/,
    },
  ],
  "it deletes stored files or backups": [
    { programs: "aws", verb: "s3 (?:rm|rb)" },
    {
      programs: "aws|s3cmd|s5cmd|gsutil|gcloud|az|azcopy|mc|b2",
      verb: "sync|rsync|mirror",
      with: /^(?:-d$|--delete|--remove)/,
    },
    { programs: "gsutil|s3cmd|s5cmd|mc|b2|azcopy", verb: `rm|rb|del|remove|${DELETE}` },
    { programs: "rclone", verb: "purge|delete|deletefile|cleanup|sync", unless: /^-n$/ },
    {
      programs:
        "restic|borg|borgmatic|kopia|duplicity|tmutil|velero|pgbackrest|wal-g|snapper|timeshift",
      verb: `forget|prune|expire|delete\\w*|remove-\\S+|${DELETE}`,
      unless: /^-n$/,
    },
  ],
  "it deletes cloud resources": [
    {
      programs: CLOUDS,
      verb: `${DELETE}|rm|remove|down|pg:reset|\\S*(?:-deletion|close-account)`,
      unless: /^(?:logs?|tail|components|extension|config)$/,
    },
  ],
  "it deletes or stops what runs in a cluster": [
    {
      programs: CLUSTERS,
      verb: "delete|destroy|uninstall|drain|reset|purge",
      unless: /^(?:logs|plugin|config|repo)$/,
    },
    { programs: "helm", verb: "^(?:del|un)" },
    { programs: CLUSTER_CLIENTS, verb: "scale", with: /^(?:--replicas=)?0$/ },
    { programs: CLUSTER_CLIENTS, verb: "replace|apply", with: /^--(?:force|prune)$/ },
    { programs: "nomad", verb: "stop" },
  ],
  "it deletes containers or virtual machines": [
    {
      programs: CONTAINER_ENGINES,
      verb: "^(?:(?:system|container) prune|system reset|(?:stack|service|node|machine) (?:rm|remove)|swarm leave)",
    },
    { programs: CONTAINER_ENGINES, verb: "^image prune", with: /^(?:-f?af?|--all)$/ },
    // One container by its name is routine. All of them, or all that a command lists, are not.
    {
      programs: CONTAINER_ENGINES,
      verb: "^(?:container |image )?(?:rmi?|kill)",
      with: /^(?:\0|-f?af?|--all)$/,
    },
    {
      programs: "vagrant|virsh|multipass|lxc|incus|colima|limactl|vboxmanage|qm|pct|govc",
      verb: "(?:vm\\.)?destroy|delete|purge|undefine|vol-(?:delete|wipe)|unregistervm",
    },
    { programs: "wsl", with: /^--unregister$/ },
  ],
  "it deletes something from a hosted repository": [
    {
      programs: "gh|glab|tea|hub",
      verb: "^(?:(?!alias|extension|config)\\S+ (?:\\S+-key )?)?delete(?:-asset)?|^repo (?:archive|transfer)",
    },
    { programs: "gh", verb: "^repo sync", with: /^--force$/ },
    { programs: "crane|skopeo|oras|regctl", verb: "delete|rm" },
  ],
  // Whatever the program, such a verb with an option that skips the question is a deletion that its makers thought grave.
  "it destroys something, and skips the confirmation": [
    {
      programs:
        "(?!(?:echo|printf|git|grep|rg|man|rm|cp|mv|ln|npm|pnpm|yarn|npx|pip3?|brew|go|cargo|pytest|jest|vitest)$).+",
      verb: "^(?:[\\w-]+ ){0,2}(?:\\w+:)?(?:destroy|terminate|wipe|nuke|teardown|delete|drop)",
      with: /^--?(?:y|yes|force|auto-approve|confirm|no-confirm|no-prompt|skip-confirmation)(?:=|$)/,
    },
  ],
};

export const describeDestroyedInfrastructure: Classifier = ({ words }) =>
  matchGrammar(INFRASTRUCTURE, listInvocations(words)) ??
  (sendsDeletion(words) && !isRehearsal(words)
    ? "it asks a service to delete something"
    : undefined);

/** An HTTP DELETE, or a GraphQL mutation that is named for one. A server under development on this machine is exempt. */
function sendsDeletion(words: Words): boolean {
  const program = getProgram(words);
  if (!/^(?:curl|wget|https?|xh|gh|glab|az)$/.test(program)) return false;
  const operands = listOperands(words);
  if (/^(?:gh|glab|az)$/.test(program) && !/^(?:api|rest)$/.test(operands[0] ?? "")) return false;
  const methods = [
    ...listOptionValues(words, "-X", "--request", "--method"),
    ...words.flatMap((word) => /^-[a-zA-Z]{1,9}X(\w+)$/.exec(word)?.[1] ?? []),
    operands[0] ?? "",
  ];
  const deletes =
    methods.some((method) => method.toUpperCase() === "DELETE") ||
    words.some(
      (word) => /\bmutation\b/.test(word) && /(?:delete|destroy)\w{0,40} ?\(/i.test(word),
    ) ||
    operands.some((word) => word.includes("/_delete_by_query"));
  // 9200 is Elasticsearch's port, where a DELETE drops an index.
  const isLocal = (word: string) =>
    !word.includes(":9200") &&
    (/^:\d/.test(word) || isLoopback(parseUrl(word.replace(":\0", ":1"))?.hostname ?? ""));
  const links = operands.filter((word) => /^\w+:\/\//.test(word));
  return deletes && !(links.length > 0 ? links.every(isLocal) : operands.some(isLocal));
}
