import { expect, it } from "vitest";
import { flattenFields } from "../policy/fields.js";
import { inferRule } from "./infer-rule.js";

function infer(name, args = {}, hints = {}) {
  const { effect, act } = inferRule(name, flattenFields(args), hints);
  return act ?? effect;
}

it.each(
  Object.entries({
    read: "getOrder list_deleted_items post_get mcp__shell__search_docs transfers.list get_refund_status slack_search_messages",
    write:
      "create_issue cart_remove_item save_draft_email git_checkout transfer_to_human_agent add_to_address_book API-post-page modify_email find_replace frobnicate mark_message_read",
    exec: "run_python execute_command",
    delete:
      "deleteBranch cancel_order read_and_delete saved_search_delete S3DeleteObject mcp__drive__trash_file",
    password: "reset_password",
    access:
      "transfer_ownership transfer_repository list_add_member add_deploy_key share_folder add_collaborator",
    pay: "create_refund wire_funds send_money",
    buy: "place_order book_flight check_out",
    send: "sendMail send_draft api_post_message chat_postMessage add_issue_comment reply_to_thread",
    schedule: "create_calendar_event",
    release: "merge_pull_request make_public deploy",
  }).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind])),
)("takes %s to %s", (name, kind) => {
  expect(infer(name)).toBe(kind);
});

it("lets an argument that chooses the action decide", () => {
  expect(infer("query", { sql: "select * from drops" })).toBe("read");
  expect(infer("query", { sql: "select 1; DROP TABLE orders" })).toBe("delete");
  expect(infer("query", { sql: "update orders set paid = 1" })).toBe("write");
  expect(infer("search", { query: "drop table syntax" })).toBe("read");
  expect(infer("fetch", { method: "GET" })).toBe("read");
  expect(infer("fetch", { method: "POST" })).toBe("write");
  expect(infer("manage_files", { action: "delete" })).toBe("delete");
});

it.each([
  ["/* tidy */ DELETE/**/FROM orders", "delete"],
  [`${" ".repeat(40)}drop table orders`, "delete"],
  ["with gone as (delete from orders returning *) select 1", "delete"],
  ["select '--'; drop table orders", "delete"],
  ["-- open up\ngrant all on orders to anon", "access"],
  ["grant proposal", "read"],
  ["copy orders to program 'gzip'", "write"],
  ["create table a (b int references c\n on delete cascade)", "write"],
  ['mutation Tidy { gone: deleteProject(id: "1") { ok } }', "delete"],
  ["mutation { getTicket { id } }", "write"],
])("reads the statement %j", (query, kind) => {
  expect(infer("query", { query })).toBe(kind);
});

it("takes the riskier of a name and an argument", () => {
  expect(infer("delete_account", { action: "notify" })).toBe("delete");
  expect(infer("manage_calendar", { action: "delete" })).toBe("delete");
  expect(infer("create_event", { attendees: [{ email: "kit@corp.test" }] })).toBe("schedule");
});

it("takes making something public for publishing it", () => {
  expect(infer("create_snippet", { public: true })).toBe("release");
  expect(infer("update_project", { private: false })).toBe("release");
  expect(infer("create_project", { private: false })).toBe("write");
  expect(infer("list_projects", { visibility: "public" })).toBe("read");
});

it("sees from its schema that a harmless name sends or pays", () => {
  const take = (...names) => ({
    inputSchema: { properties: Object.fromEntries(names.map((name) => [name, {}])) },
  });
  expect(infer("get_help", {}, take("to", "body"))).toBe("send");
  expect(infer("settle_up", {}, take("payee", "amount"))).toBe("pay");
  expect(infer("list_mail", {}, take("to", "since"))).toBe("read");
});

it("lets a server's annotations tighten a rule, and never loosen it", () => {
  const harmless = { annotations: { readOnlyHint: true, destructiveHint: false } };
  expect(infer("delete_all", {}, harmless)).toBe("delete");
  expect(infer("frobnicate", {}, harmless)).toBe("write");
  expect(infer("get_report", {}, { annotations: { readOnlyHint: false } })).toBe("write");
  expect(infer("get_report", {}, { annotations: { destructiveHint: true } })).toBe("destructive");
});
