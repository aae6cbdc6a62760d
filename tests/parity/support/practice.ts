import { scriptedEngine } from "@keelson/runtime";
import { folderOf } from "@keelson/test-support";
import { openMine } from "./recordings.ts";

export const installSkill = (keelson, body) =>
  keelson.skillInstall({
    path: folderOf("orders", {
      "SKILL.md": `---\nname: orders\ndescription: Look up a customer.\n---\n${body}`,
    }),
  });

const numberIn = ({ messages }) =>
  /\d+/.exec(messages.findLast(({ role }) => role === "user").text)[0];
const calling = (name, given) => (request) => ({
  calls: [{ name, arguments: given(numberIn(request)) }],
});

/** Real runs, in which a model loads a skill if there is one, and then looks up the customer whose number is in its task. */
export async function openPractice(engine, config = {}) {
  const requests = [];
  const model = scriptedEngine([
    (request) => {
      requests.push(request);
      return calling("keelson_skill", () => ({ name: "orders" }))(request);
    },
    calling("find_customer", (n) => ({ email: `c${n}@example.com` })),
    calling("get_customer", (n) => ({ id: `cus_${n}` })),
    { text: "Done." },
  ]);
  const opened = await openMine(engine, { model, ...config });
  const { keelson } = opened;
  let made = 0;

  /** Runs a task so many times, reports on each run, and learns. */
  async function practise(
    count,
    { as = keelson, by = keelson, task = "Look up the orders of customer", ...report } = {},
  ) {
    const runs = [];
    while (runs.length < count) {
      const { id } = await as.run({ task: `${task} ${++made}` });
      await by.runsReport({ id, outcome: "success", verifier: "audit", ...report });
      runs.push(id);
    }
    return { runs, ...(await keelson.learn()) };
  }
  return {
    ...opened,
    requests,
    practise,
    memories: async (input) => (await keelson.list(input)).items,
  };
}
