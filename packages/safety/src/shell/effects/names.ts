/** What a command can do that a policy may hold or deny. */
export const SHELL_EFFECTS = [
  "loses_work",
  "wipes_data",
  "destroys_infrastructure",
  "damages_machine",
  "publishes",
  "gains_privileges",
  "runs_download",
  "reads_secret",
  "sends_files",
  "plants_code",
] as const;
export type ShellEffect = (typeof SHELL_EFFECTS)[number];
