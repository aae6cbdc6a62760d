import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { cutText } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { formatCounts, type Lines } from "../terminal/layout.js";

type Report = OutputOf<"sync">;

const PROBLEMS = {
  incomplete:
    "is cut short, so nothing was taken from it. If it is still being copied, sync again once that is done. Otherwise sync on the laptop that wrote it.",
  altered:
    "is damaged, or has been changed since it was written, so nothing was taken from it. Delete it, and sync on the laptop that wrote it.",
  newer:
    "is from a newer Keelson, so nothing was taken from it. Upgrade Keelson here, and sync again.",
};

const STAYED = {
  others: "of customers or other people",
  secret: "marked secret",
  excluded: "of excluded repositories",
};

const quote = (text: string) => JSON.stringify(cutText(text, 120));

const isInGit = (folder: string): boolean =>
  existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));

export function formatSync(report: Report): Lines {
  const { folder, laptops, projects, received, trusted, forks, isWritten, removed } = report;
  const news = Object.entries(received).filter(([, count]) => count > 0);
  const stayed = Object.entries(report.stayed).map(
    ([reason, records]) => `${formatCounts({ records })} ${STAYED[reason as keyof typeof STAYED]}`,
  );
  return [
    laptops
      .filter(({ isNew }) => isNew)
      .map(
        ({ id, name }) =>
          `New laptop: ${quote(name)} (${id}). Its words count as yours. If it is not yours, someone else can write to this folder.`,
      ),
    projects.map(({ theirs, here }) => `The other laptop's project ${theirs} is ${here} here.`),
    laptops.length === 0
      ? "No other laptop's file is there to read. Run the same command on that laptop, and then here again."
      : `Merged with ${laptops.map(({ id, name }) => `${quote(name)} (${id})`).join(", ")}.`,
    news.length > 0
      ? `Received ${formatCounts(Object.fromEntries(news))}.`
      : "Received nothing new.",
    trusted.map(({ id, project, text }) => `  ${id}  ${project}  ${quote(text)}`),
    forks.map(
      ({ id, from }) =>
        `${from} was changed on two laptops at once. The other wording is now ${id}.`,
    ),
    isWritten
      ? `Wrote this laptop's memory to ${folder}, as plain text.`
      : `${folder} is up to date.`,
    stayed.length > 0 ? `Kept on this laptop: ${stayed.join("; ")}.` : [],
    report.copies.map(
      (path) => `${path} is a copy of a laptop's file. It was merged, and can be deleted.`,
    ),
    report.unread.map(({ path, problem, isReplaced }) =>
      isReplaced
        ? `This laptop's own file, ${path}, was damaged, and has been written again.`
        : `${path} ${PROBLEMS[problem]}`,
    ),
    removed.map(
      (path) =>
        `Removed ${path}, which still had erased text. Its laptop's next sync writes it again.`,
    ),
    removed.length > 0 && isInGit(folder) ? "Git's history keeps what was committed before." : [],
  ];
}
