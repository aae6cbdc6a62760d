import { expect, it } from "vitest";
import { findMainRemote, formatRemote, parseRemote } from "./remotes.js";

it.each([
  ["git@github.com:acme/api.git", "github.com/acme/api"],
  ["github.com:/acme/api", "github.com/acme/api"],
  ["org-12@github.com:acme/api.git", "github.com/acme/api"],
  ["ssh://git@ssh.github.com:443/acme/api.git/", "github.com/acme/api"],
  ["git+ssh://git@GitHub.com:22/Acme/API", "github.com/acme/api"],
  ["https://ana:p@ss/w:rd@www.github.com/acme/api.git", "github.com/acme/api"],
  ["https://github.com/acme/api?token=hunter2#main", "github.com/acme/api"],
  ["hg::https://github.com/acme/api", "github.com/acme/api"],
  ["git@ssh.dev.azure.com:v3/acme/shop/api", "dev.azure.com/acme/shop/api"],
  ["https://acme@dev.azure.com/acme/shop/_git/api", "dev.azure.com/acme/shop/api"],
  ["ana@server:api.git", "server/~ana/api"],
  ["ssh://git@localhost:2222/api", "localhost:2222/api"],
  ["ssh://git@[::1]:2223/api", "[::1]:2223/api"],
])("knows %s as %s", (url, known) => {
  expect(formatRemote(parseRemote(url))).toBe(known);
});

it.each(["/srv/git/api.git", "../a:b", "file:///srv/api", "C:\\code\\api"])(
  "takes %s for a path",
  (url) => expect(parseRemote(url)).toBeUndefined(),
);

it("goes by origin, or else the first remote that is not upstream", () => {
  const remote = (name) => `[remote "${name}"]\n\tpushurl = no\n\tURL = "h:${name}#1" ; a note\r\n`;
  const findAmong = (...names) =>
    findMainRemote(`[submodule "a"]\n\turl = h:sub\n${names.map(remote).join("")}`);

  expect(findAmong("upstream", "fork", "origin")).toBe("h:origin#1");
  expect(findAmong("upstream", "fork", "heroku")).toBe("h:fork#1");
  expect(findAmong("upstream")).toBe("h:upstream#1");
  expect(findAmong()).toBeUndefined();
});
