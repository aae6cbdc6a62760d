import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { withTimeout } from "./with-timeout.js";

const never = () => new Promise(() => {});

it("gives up on work that ignores its signal, after a garbage collection too", async () => {
  setFlagsFromString("--expose-gc");
  setTimeout(runInNewContext("gc"));
  await expect(withTimeout(50, new AbortController().signal, never)).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

it("passes on why the outer signal aborted, to the work and to the caller", async () => {
  const outer = new AbortController();
  let given;
  const ended = withTimeout(600_000, outer.signal, (signal) => {
    given = signal;
    return never();
  });
  outer.abort("left");
  await expect(ended).rejects.toBe("left");
  expect(given.reason).toBe("left");
});
