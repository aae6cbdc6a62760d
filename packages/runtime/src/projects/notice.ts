import { DEFAULT_PROJECT, type Workplace } from "@keelson/core-contracts";
import { readEarlier } from "./choose-project.js";
import type { CheckoutRow } from "./tables.js";

/** A stranger may have chosen the name, and the user may paste the command. */
const formatLink = (project: string) =>
  `keelson project link ${/^\w[\w.-]*$/.test(project) ? project : `-- '${project.replaceAll("'", "'\\''")}'`}`;

/** Tells the user of a project that only they can give to a checkout. `file` is one that has to wait. */
export function formatNotice(
  used: CheckoutRow | undefined,
  file: { path: string; project: string } | undefined,
): Workplace["notice"] {
  if (file && file.project !== used?.project) {
    const own = used?.project ?? DEFAULT_PROJECT;
    const text = `${file.path} asks for project ${file.project}, which is in use elsewhere, so the project here is ${own}. To agree, run: ${formatLink(file.project)}. To refuse: ${formatLink(own)}`;
    return { text, isWaiting: true };
  }
  if (!used?.offer) return undefined;
  const { project, offer } = used;
  const isRecalled = readEarlier(used).some((one) => one.project === offer);
  const text = [
    `The project here is ${project}, and not ${offer}, which may be another repository's.`,
    ...(isRecalled ? [`Recall still finds what ${offer} held before.`] : []),
    `If it is this one's, run: ${formatLink(offer)}`,
  ].join(" ");
  return { text, isWaiting: false };
}
