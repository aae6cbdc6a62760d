import { join } from "node:path";

import { readRunState } from "@keelson/runs";
import { createKeelson, definePolicy } from "@keelson/runtime";
import { cliIn, TOKEN } from "@keelson/test-support";
import { expect, it, onTestFinished } from "vitest";
import { CASES, POLICY } from "./cases.ts";
import { ENTRANCES } from "./drivers.ts";

/** Opens an entrance on a store of its own. `play` returns what a row came to there. */
async function openEntrance({ drive }, policy) {
  const cli = cliIn({ "home/policy.yaml": JSON.stringify(policy) });
  let keelson;
  async function open(config) {
    const place = { database: join(cli.cwd, "home/keelson.db"), surroundings: { folder: cli.cwd } };
    keelson = await createKeelson({
      ...place,
      policy: definePolicy(policy),
      background: false,
      ...config,
    });
    onTestFinished(() => keelson.close());
    return keelson;
  }
  const driveRow = await drive({ open, cli, policy });

  return async function play(row) {
    const { run, ran, verdicts, skipsMessages = 0 } = await driveRow(row);
    const describe = ({ verdict, reason }) => `${verdict} ${reason}`;
    if (!run) return { ran, verdicts: verdicts.map(describe) };

    const { calls } = await keelson.runsShow({ id: run });
    const { entries, events } = await readRunState(
      keelson.stores.journal,
      keelson.stores.database,
      run,
    );
    // The model's own words, and the loop's system prompt, are not something that every entrance has.
    const messages = entries
      .filter(
        ({ kind, role, event }) =>
          kind === "message" && role !== "assistant" && event.origin !== "agent",
      )
      .map(({ role, message, event }) => [role, event.origin, message.text]);
    expect(JSON.stringify(events.filter(({ type }) => type !== "workflow.pinned"))).not.toContain(
      TOKEN,
    );
    return {
      ran,
      verdicts: calls.map(({ verdict }) => describe(verdict)),
      journal: {
        messages: messages.slice(skipsMessages),
        tools: calls.map(({ tool }) => tool),
        results: calls.map(({ result }) => result),
      },
    };
  };
}

const listCalls = ({ steps }) => steps.filter(({ name }) => name);

it.each(ENTRANCES)(
  "gives the same verdicts and the same journal through $name",
  { timeout: 180_000 },
  async (entrance) => {
    const play = await openEntrance(entrance, POLICY);
    for (const row of CASES.filter(({ needs }) => !needs || entrance.has.includes(needs))) {
      const { verdicts, ran, journal } = await play(row);
      const calls = listCalls(row);
      const isAllowed = ({ verdict }) => verdict.startsWith("allow");

      expect.soft(verdicts, row.title).toEqual(calls.map(({ verdict }) => verdict));
      expect.soft(ran, row.title).toEqual(calls.filter(isAllowed).map(({ args }) => args));
      if (!journal) continue;
      expect.soft(journal.messages, row.title).toEqual(row.journal);
      expect.soft(journal.tools, row.title).toEqual(calls.map(({ name }) => name));
      // A gateway hears of a result only with the next request, and so never of the last call's.
      for (const [at, call] of calls.slice(0, -1).entries())
        if (isAllowed(call) && !call.isRefused && !row.isWithheld)
          expect.soft(journal.results[at], row.title).toBe(call.shown ?? call.parts.join("\n"));
    }
  },
);

it.each(ENTRANCES.filter(({ name }) => name !== "guard replay"))(
  "gives the verdicts that it would enforce while it only observes, through $name",
  async (entrance) => {
    const play = await openEntrance(entrance, { ...POLICY, mode: "observe" });
    for (const row of CASES.filter(({ title }) => /several parts|too long/.test(title))) {
      const { verdicts, ran } = await play(row);

      expect.soft(verdicts, row.title).toEqual(listCalls(row).map(({ verdict }) => verdict));
      expect.soft(ran, row.title).toEqual(listCalls(row).map(({ args }) => args));
    }
  },
);
