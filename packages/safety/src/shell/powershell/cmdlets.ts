/* The POSIX command that does what a cmdlet does, so that one set of rules judges both. */

/** A cmdlet's arguments, each already written as a word of Bash. */
export interface CmdletCall {
  readonly operands: readonly string[];
  /** The values of the parameters with these names, which PowerShell lets a caller shorten. */
  get(...names: string[]): string[];
  has(name: string): boolean;
  /** Stands for the files that are piped in, if any are. */
  readonly piped: readonly string[];
}

type Translate = (call: CmdletCall) => readonly string[];

/** Parameters that take no value. */
export const SWITCHES =
  "recurse force whatif confirm verbose append nonewline passthru raw wait nonewwindow usebasicparsing file directory hidden casesensitive simplematch noclobber".split(
    " ",
  );

const listNamedPaths = ({ get }: CmdletCall) =>
  get("path", "literalpath", "filepath", "lp", "pspath");

function listPaths(call: CmdletCall): readonly string[] {
  const given = [...listNamedPaths(call), ...call.operands];
  return given.length > 0 ? given : call.piped;
}

/** For a cmdlet whose later operands are not paths. */
const listFirstPath = (call: CmdletCall) =>
  listNamedPaths(call).length > 0 ? listNamedPaths(call) : listPaths(call).slice(0, 1);

const listTransfer = (call: CmdletCall) => [
  ...call.piped,
  ...listNamedPaths(call),
  ...call.operands,
  ...call.get("destination", "newname"),
];

const pair = (option: string, values: readonly string[]) => values.flatMap((one) => [option, one]);

const toCurl: Translate = ({ operands, get, piped }) => [
  "curl",
  ...pair("-X", get("method")),
  ...pair("-H", get("headers")),
  ...pair("-d", [...get("body", "form"), ...(piped.length > 0 ? ["@-"] : [])]),
  ...pair("-T", get("infile")),
  ...pair("-o", get("outfile")),
  ...get("uri"),
  ...operands,
];

const TRANSLATIONS: Readonly<Record<string, Translate>> = {
  "remove-item rm ri del erase rd rmdir": (call) => [
    call.has("whatif") ? "ls" : call.has("recurse") ? "rm -rf" : "rm -f",
    ...listPaths(call),
  ],
  "copy-item cp copy cpi": (call) => [call.has("recurse") ? "cp -r" : "cp", ...listTransfer(call)],
  "move-item mv move mi rename-item ren rni": (call) => ["mv", ...listTransfer(call)],
  "new-item ni mkdir md": (call) => {
    const [target] = call.get("target");
    const [folder] = listFirstPath(call);
    const paths = call.get("name").map((name) => (folder ? `${folder}/${name}` : name));
    const program = target ? `ln -s ${target}` : call.has("value") ? "tee" : "mkdir";
    return [program, ...(paths.length > 0 ? paths : listPaths(call))];
  },
  "set-content add-content ac clear-content clc out-file tee-object tee export-csv": (call) => [
    "echo",
    ...call.get("value", "inputobject"),
    ...call.operands.slice(listNamedPaths(call).length > 0 ? 0 : 1),
    ...pair(">", listFirstPath(call)),
  ],
  "get-content gc cat type import-csv format-hex select-xml": (call) => ["cat", ...listPaths(call)],
  "select-string sls": (call) => [
    "grep",
    ...call.get("pattern"),
    ...call.operands,
    ...listNamedPaths(call),
  ],
  "get-childitem gci ls dir get-item gi": (call) =>
    /^'env:/i.test(listPaths(call)[0] ?? "") ? ["printenv"] : ["ls", ...listPaths(call)],
  "set-location sl cd chdir": (call) => ["cd", ...listPaths(call)],
  "push-location pushd": (call) => ["pushd", ...listPaths(call)],
  "pop-location popd": () => ["popd"],
  "compress-archive": (call) => [
    "zip -r",
    ...call.get("destinationpath"),
    ...[...listPaths(call)].reverse(),
  ],
  "expand-archive": (call) => [
    "unzip",
    ...listFirstPath(call),
    ...pair("-d", [...call.get("destinationpath"), ...call.operands.slice(1)]),
  ],
  "invoke-webrequest iwr invoke-restmethod irm": toCurl,
  "resolve-dnsname test-connection test-netconnection tnc": ({ get, operands }) => [
    "nslookup",
    ...get("name", "computername", "targetname"),
    ...operands,
  ],
  "stop-process spps": ({ get, operands }) =>
    get("name").length > 0 ? ["pkill", ...get("name")] : ["kill", ...get("id"), ...operands],
  "stop-computer restart-computer": () => ["shutdown"],
  "format-volume clear-disk": () => ["mkfs"],
};

export const findTranslation = (name: string): Translate | undefined =>
  Object.entries(TRANSLATIONS).find(([names]) => names.split(" ").includes(name))?.[1];

/** Cmdlets that only read, compute or print, by their verbs. */
export const ONLY_COMPUTES =
  /^(?:(?:get|select|where|foreach|sort|group|measure|compare|format|test|write|out|convert(?:to|from)?|join|split|resolve|wait)-\w+|start-sleep|set-strictmode|clear-host|new-(?:guid|timespan|temporaryfile)|[%?]|select|where|sort|group|measure|f[tl]|write|sleep|cls|gcm|gps)$/;

/** The approved verbs with which other cmdlets start. A program such as `docker-compose` has none. */
export const OTHER_CMDLET =
  /^(?:(?:add|clear|copy|disable|enable|enter|export|grant|import|install|invoke|mount|move|new|publish|register|remove|rename|reset|restart|restore|send|set|start|stop|uninstall|unblock|unregister|update)-\w+|iex|icm|ii|saps|start|sal|nal|sc|si|sp|rp|sv|ipmo|sajb|reg|schtasks|certutil|bitsadmin|mshta|rundll32|regsvr32|runas|wsl|robocopy|xcopy|diskpart|format)$/;
