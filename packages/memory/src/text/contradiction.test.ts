import { expect, it } from "vitest";
import { isLikelyContradiction } from "./contradiction.js";

const bothWays = (a, b) => [isLikelyContradiction(a, b), isLikelyContradiction(b, a)];

it.each([
  ["We deploy on Tuesdays.", "We deploy on Fridays."],
  ["Use pnpm.", "Use npm."],
  ["Use tabs for indentation.", "Use spaces for indentation."],
  ["The API listens on port 8080.", "The API listens on port 3000."],
  ["The database is Postgres.", "The database is MySQL."],
  ["We use Redis for caching.", "We do not use Redis for caching."],
  ["We use Redis for caching.", "We use Memcached for caching."],
  ["Always squash commits before merging.", "Never squash commits before merging."],
  ["The user lives in Berlin.", "The user lives in Paris."],
  ["The user's favourite colour is blue.", "The user's favourite colour is green."],
  ["Ana is the release manager.", "Ben is the release manager."],
  ["Max upload size is 10 MB.", "The maximum size of an upload was raised to 50 MB."],
  ["I like coffee.", "I don't like coffee."],
  ["Sessions expire after fifteen minutes.", "Sessions expire after 30 minutes."],
  ["The team has twenty-five licences.", "The team has forty licences."],
  ["The limit is two hundred requests.", "The limit is two thousand requests."],
])("flags %j against %j", (a, b) => {
  expect(bothWays(a, b)).toEqual([true, true]);
});

it.each([
  ["We deploy on Tuesdays.", "Deploys happen on Tuesday."],
  ["We deploy on Tuesdays.", "Never deploy on Fridays."],
  ["We deploy on Tuesdays.", "We also deploy on Fridays."],
  ["The API listens on port 8080.", "The dashboard listens on port 3000."],
  ["The staging database is Postgres 15.", "The production database is Postgres 16."],
  ["The read timeout is 5 seconds.", "The connect timeout is 60 seconds."],
  ["Use tabs for Go.", "Use spaces for Python."],
  ["Ana likes tea.", "Ana likes hiking."],
  ["Ana lives in Berlin.", "Ben lives in Paris."],
  ["We use Redis for caching.", "We use Postgres for orders."],
  ["Do not edit files in vendor.", "Edit files in scripts."],
  ["Sessions expire after thirty minutes.", "Sessions expire after 30 minutes."],
  ["The client retries three times.", "The client retries 3 times."],
  ["The limit is a thousand requests.", "The limit is 1,000 requests."],
  ["Lunch is at noon.", "The build takes 12 minutes."],
])("lets %j stand beside %j", (a, b) => {
  expect(bothWays(a, b)).toEqual([false, false]);
});
