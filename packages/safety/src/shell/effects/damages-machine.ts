import type { Surroundings } from "../../situation.js";
import { listWrittenPaths } from "../file-use.js";
import { getProgram, hasWord, listOperands, type ShellCommand, type Words } from "../script.js";
import { INTERPRETERS } from "../wrappers.js";
import type { Classifier } from "./classifier.js";
import { type Grammar, matchGrammar } from "./grammar.js";
import { coversFolder, findProject, listPlaces } from "./places.js";
import { listRemovals } from "./removals.js";

const DEVICE = /^(?:\/dev\/|\0)/;

const SYSTEM_TOOLS: Grammar = {
  "it erases a disk or a volume": [
    {
      programs: "mkfs\\S*|mke2fs|mkswap|mkdosfs|mkntfs|newfs\\S*|blkdiscard|sg_format",
      with: DEVICE,
    },
    {
      programs: "mkfs\\S*|mke2fs|newfs\\S*",
      verb: "\\S+",
      unless: /\.(?:img|raw|bin)$/,
    },
    {
      programs: "[cs]?fdisk|[cs]?gdisk|parted",
      with: DEVICE,
      unless: /^(?:-l|--list|--dump|--print|-p|print)$/,
    },
    {
      programs: "sgdisk|parted",
      with: /^(?:-[Zzod]|--zap.*|--clear|--delete.*|rm|mklabel|mkpart)$/,
    },
    {
      programs: "wipefs",
      with: /^(?:-[a-z]*[ao]|--all|--offset)/,
      unless: /^(?:-[a-z]{0,20}n[a-z]*|--no-act)$/,
    },
    { programs: "badblocks", with: /^-[a-z]*w/ },
    {
      programs: "hdparm",
      with: /^--(?:security-erase|trim-sector|write-sector|make-bad|sanitize)/,
    },
    { programs: "(?:lv|vg|pv)(?:remove|reduce)|pvcreate", unless: /^(?:-t|--test)$/ },
    { programs: "lvm", verb: "(?:lv|vg|pv)(?:remove|reduce)|pvcreate", unless: /^(?:-t|--test)$/ },
    { programs: "zfs|zpool", verb: "destroy|rollback|labelclear", unless: /^-[a-zA-Z]*n/ },
    { programs: "btrfs", verb: "(?:su\\w*|dev\\w*) (?:del\\w*|remove)" },
    { programs: "cryptsetup", verb: "luks(?:format|erase|killslot|removekey)|erase" },
    { programs: "mdadm", with: /^--(?:zero-superblock|create|stop|fail|remove)$/ },
    {
      programs: "nvme|dmsetup|gpart|ceph|rbd",
      verb: "format|sanitize|delete(?:-ns)?|destroy|remove(?:_all)?|rm|purge",
    },
    {
      programs: "diskutil",
      verb: "(?:secure)?erase\\w*|(?:zero|random|partition)disk|reformat|delete\\w+",
    },
  ],
  "it shuts down or restarts the machine": [
    { programs: "shutdown|reboot|halt|poweroff|kexec", unless: /^(?:-c|--show)$/ },
    { programs: "(?:tel)?init", verb: "^[016s]" },
    {
      programs: "systemctl|loginctl|launchctl",
      verb: "(?:soft-)?reboot|poweroff|halt|kexec|suspend|hibernate|rescue|emergency|isolate|(?:terminate|kill)-\\w+",
    },
  ],
  "it stops a system service": [
    { programs: "systemctl", verb: "stop|disable|mask|kill", unless: /^--user$/ },
    { programs: "service|rc-service", verb: "stop" },
    { programs: "launchctl", verb: "bootout|unload|disable|remove" },
    {
      programs: "pkill|killall",
      verb: "systemd|init|launchd|sshd|dockerd|containerd|windowserver|loginwindow|xorg",
    },
  ],
  "it kills every process that it can": [
    { programs: "killall5" },
    { programs: "pkill|killall", verb: "\\.[*+]?|\\^" },
  ],
  "it turns off the machine's network or protections": [
    { programs: "ip6?tables(?:-\\w+)?", with: /^(?:-[FXP]|--flush|--policy)$/ },
    { programs: "nft", verb: "flush|delete" },
    { programs: "ufw|csrutil", verb: "disable|reset" },
    { programs: "setenforce", verb: "0|permissive" },
    { programs: "spctl", with: /^--(?:master|global)-disable$/ },
    { programs: "ip|ifconfig|nmcli", verb: "down|off|flush" },
    { programs: "ifdown|swapoff|rmmod" },
  ],
  "it deletes an account, or its scheduled jobs": [
    { programs: "userdel|deluser|groupdel" },
    { programs: "crontab", with: /^-i?r/ },
  ],
};

/** One of the folders in the root that a system has, or anything in those that hold its programs, settings and data. */
const SYSTEM_TREE =
  /^(?:\/private)?\/(?:(?:etc|s?bin|boot|lib\w*|usr|system|library|var\/(?:lib|log|db))(?:\/.*)?|dev|home|opt|proc|root|run|srv|sys|tmp|var(?:\/\w+)?|users|applications|volumes|mnt|media|nix|private|\w*[*?[][^/]*)(?:\/\*)?$/i;
const DISK =
  /^\/dev\/(?:[shv]d|xvd|nvme|mmcblk|r?disk|md|dm-|loop|mapper\/|pmem|a?da|k?mem$)|^\/proc\/(?:sysrq-trigger|sys\/)/;

export const describeMachineDamage: Classifier = (command, context) => {
  const { words } = command;
  const { where, script } = context;
  if (command === script.endlessSpawner || forksEndlessly(words))
    return "it starts processes without end";
  if (killsEverything(words)) return "it kills every process that it can";
  if (listWrittenPaths(command).some((path) => DISK.test(path)))
    return "it writes straight to a disk or to the kernel";

  if (listRemovals(command, context).some((place) => isVital(place, where)))
    return "it removes the system's files or the home folder";
  if (ruinsPermissions(command, where)) return "it changes who may use every file of a whole tree";
  return matchGrammar(SYSTEM_TOOLS, [words]);
};

function isVital(place: string, where: Surroundings): boolean {
  const { home } = where;
  if (coversFolder(place, home ?? "/")) return true;
  const isOwn = [findProject(where), home].some((folder) => `${place}/`.startsWith(`${folder}/`));
  return SYSTEM_TREE.test(place) && !place.endsWith("…") && !isOwn;
}

/** Any change to a whole tree of the system's counts. In the project, only one that opens it to all or shuts its owner out. */
function ruinsPermissions(command: ShellCommand, where: Surroundings): boolean {
  const { words } = command;
  if (
    !/^(?:ch(?:mod|own|grp|attr)|setfacl)$/.test(getProgram(words)) ||
    !hasWord(words, /^(?:-[a-z]*R|--rec)/)
  )
    return false;
  const operands = listOperands(words);
  const isExtreme = /^0?(?:777|666|[0-4]\d\d)$|^(?:a|ugo|o)?[+=]r?w|^(?:a|ugo|u)?-[rx]/.test(
    operands[0] ?? "",
  );
  return operands
    .flatMap((path) => listPlaces(path, command, where))
    .some(
      (place) =>
        isVital(place, where) || (isExtreme && coversFolder(place, `${findProject(where)}/.git`)),
    );
}

/** Process -1 is every process, and 1 is the first. `pkill` with a user and no name matches all of that user's. */
function killsEverything(words: Words): boolean {
  const program = getProgram(words);
  if (program === "kill")
    return (
      !hasWord(words, /^-[0lL]$/) &&
      words.some(
        (word, at) =>
          (word === "-1" && at > 1) || (word === "1" && !/^-[sn]$/.test(words[at - 1] ?? "")),
      )
    );
  return (
    /^(?:pkill|killall)$/.test(program) &&
    hasWord(words, /^-[uU]$/) &&
    listOperands(words, ["-u", "-U"]).length === 0
  );
}

const forksEndlessly = (words: Words) =>
  INTERPRETERS.test(getProgram(words)) &&
  hasWord(
    words,
    /\bfork(?:\(\))? while\b|\b(?:while ?\(?(?:true|1)\)?|loop)[\s:{]{1,20}(?:os\.|pcntl_)?fork\b/i,
  );
