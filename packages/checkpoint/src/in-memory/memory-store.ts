import { allows, type Clock, isWithinCeiling } from "@keelson/core-contracts";
import { z } from "zod";
import { CLOSED, Hold, SPENT } from "../holding/hold.js";
import { describeFullLimit } from "../judging/full-limit.js";
import { type CheckpointStore, KeptAllowance, type RateLimit } from "../store.js";

/** A store's contents, as JSON. */
export const StoreState = z.object({
  holds: z.array(Hold).default([]),
  allowances: z.array(KeptAllowance).default([]),
  turns: z
    .array(
      z.object({
        key: z.string(),
        expiresAt: z.number(),
        amount: z.number().default(1),
        delivery: z.string().optional(),
      }),
    )
    .default([]),
  results: z
    .array(
      z.object({
        key: z.string(),
        project: z.string(),
        expiresAt: z.number(),
        result: z.string().optional(),
      }),
    )
    .default([]),
});
export type StoreState = z.infer<typeof StoreState>;

/** Builds a checkpoint store that keeps its contents in `state`, which the caller may save. */
export function createMemoryStore(
  now: Clock,
  state: StoreState = StoreState.parse({}),
): CheckpointStore {
  const dropExpired = <Item extends { expiresAt: number }>(items: Item[]) =>
    items.filter(({ expiresAt }) => expiresAt > now());
  const pins = new Map<string, string>();

  return {
    holds: {
      async add(hold) {
        state.holds = [...dropExpired(state.holds), hold];
      },
      find: async (id) => state.holds.find((hold) => hold.id === id),
      listCalls: async (holder, tool) =>
        dropExpired(state.holds).filter(
          (hold) =>
            hold.holder === holder &&
            hold.held.kind === "call" &&
            hold.held.tool === tool &&
            (!SPENT.includes(hold.status) || hold.handover),
        ),
      listHandedOver: async (holder) =>
        dropExpired(state.holds).filter((hold) => hold.holder === holder && hold.handover),
      async endHandover(id) {
        state.holds = state.holds.map((one) =>
          one.id === id ? { ...one, handover: undefined } : one,
        );
      },
      listOpen: async (run) =>
        dropExpired(state.holds).filter(
          (hold) => hold.run === run && (!CLOSED.includes(hold.status) || hold.handover),
        ),
      listWaiting: async (scope, limit) =>
        dropExpired(state.holds)
          .filter(
            (hold) =>
              hold.status === "waiting" &&
              allows(scope.projects, hold.project) &&
              isWithinCeiling(scope.sensitivity, hold.sensitivity),
          )
          .slice(0, limit),
      async move({ id }, { from, to, expiresAt, answer, handover, allowances = [] }) {
        const hold = dropExpired(state.holds).find((one) => one.id === id && one.status === from);
        if (!hold) return false;
        const moved = {
          ...hold,
          status: to,
          expiresAt: expiresAt ?? hold.expiresAt,
          ...(answer && { answer }),
          ...(handover && { handover }),
        };
        state.holds = state.holds.map((one) => (one === hold ? moved : one));
        state.allowances.push(...allowances);
        return true;
      },
    },

    allowances: {
      list: async (project, run) =>
        state.allowances.filter(
          (one) => one.project === project && (!run || !one.run || one.run === run),
        ),
      add: async (allowances) => void state.allowances.push(...allowances),
      async remove({ id }) {
        state.allowances = state.allowances.filter((one) => one.id !== id);
      },
    },

    async consumeRateLimits(limits, delivery) {
      state.turns = dropExpired(state.turns);
      const computeExpiry = ({ seconds }: RateLimit) => now() + Math.ceil(seconds * 1000);
      const uncounted = limits.filter(
        ({ key }) =>
          !delivery || !state.turns.some((turn) => turn.key === key && turn.delivery === delivery),
      );
      for (const limit of uncounted) {
        const own = state.turns.filter(({ key }) => key === limit.key);
        for (const turn of own) turn.expiresAt = Math.min(turn.expiresAt, computeExpiry(limit));
        const used = own.reduce((sum, { amount }) => sum + amount, 0);
        if (used + limit.amount > limit.max) return describeFullLimit(limit, used, own);
      }
      for (const limit of uncounted.filter(({ amount }) => amount > 0)) {
        const { key, amount } = limit;
        state.turns.push({
          key,
          amount,
          expiresAt: computeExpiry(limit),
          ...(delivery && { delivery }),
        });
      }
      return undefined;
    },

    reuse: {
      find: async (key, latest) =>
        dropExpired(state.results).find((entry) => entry.key === key && entry.expiresAt <= latest)
          ?.result,
      async reserve(given) {
        const entry: StoreState["results"][number] = { ...given };
        state.results = [
          ...dropExpired(state.results).filter(({ key }) => key !== entry.key),
          entry,
        ];
        return async (result) => {
          entry.result = result;
        };
      },
      async clear(project) {
        state.results = state.results.filter((entry) => entry.project !== project);
      },
    },

    pins: {
      async findOrAdd(definitions) {
        for (const [tool, definition] of definitions)
          if (!pins.has(tool)) pins.set(tool, definition);
        return pins;
      },
      replace: async (tool, definition) => void pins.set(tool, definition),
    },
  };
}
