// Every page works without this script. It adds times in the reader's own zone, keyboard shortcuts,
// and live updates of the inbox.

const POLL_MS = 2000;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const inbox = document.querySelector("#inbox");
const cards = () => all("[data-item]:not(.gone)");

function showLocalTimes(within) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of all("time", within)) time.textContent = format.format(new Date(time.dateTime));
}
showLocalTimes(document);

for (const select of all("[data-submits]"))
  select.addEventListener("change", () => select.form.submit());
for (const button of all(".project button")) button.hidden = true;

document.querySelector("#select-all")?.addEventListener("change", ({ target }) => {
  for (const box of all("[name=chosen]:enabled")) box.checked = target.checked;
});

// Answering reloads the page, so the selection is restored and `j` resumes from the same position.
// Focus is not restored, or a second press of `a` would approve an unread item.
const left = {
  at: 0,
  chosen: [],
  ...JSON.parse((inbox && sessionStorage.getItem("inbox")) ?? "{}"),
};
sessionStorage.removeItem("inbox");
for (const box of all("[name=chosen]")) box.checked = left.chosen.includes(box.value);
inbox?.addEventListener("submit", ({ submitter }) => {
  const at = cards().indexOf(submitter.closest("[data-item]"));
  const chosen = all("[name=chosen]:checked").map(({ value }) => value);
  if (at >= 0) sessionStorage.setItem("inbox", JSON.stringify({ at, chosen }));
});

document.addEventListener("keydown", (event) => {
  const { key, target, repeat } = event;
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target.matches("textarea, select, input:not([type=checkbox])")
  )
    return;
  const card = target.closest("[data-item]");
  const at = cards().indexOf(card);
  const act = {
    "/": () => document.querySelector("[data-key='/']")?.focus(),
    j: () => cards()[card ? at + 1 : Math.min(left.at, cards().length - 1)]?.focus(),
    k: () => cards()[Math.max(at - 1, 0)]?.focus(),
    x: () => card?.querySelector("[name=chosen]")?.click(),
    // A key that is held down must not answer one item after another.
    a: () => repeat || card?.querySelector("[data-answer=a]").click(),
    d: () => repeat || card?.querySelector("[data-answer=d]").click(),
  }[key];
  if (!act) return;
  event.preventDefault();
  act();
});

/** New items go at the end, and answered ones stay in place, so that nothing moves under a finger that is about to approve. */
function merge(page) {
  const fresh = new Map(all("[data-item]", page).map((card) => [card.dataset.item, card]));
  for (const card of cards()) {
    if (fresh.delete(card.dataset.item)) continue;
    card.classList.add("gone");
    for (const control of all("button, input", card)) control.disabled = true;
  }
  for (const card of fresh.values()) {
    showLocalTimes(card);
    document.querySelector("#items").append(card);
  }
  if (fresh.size > 0)
    document.querySelector("#announcer").textContent = `${fresh.size} new in the inbox.`;
  return page.querySelector("#waiting").textContent;
}

async function refresh() {
  const response = await fetch(inbox ? location.href : "/console/waiting", {
    headers: { "x-live": "1" },
  });
  if (response.status === 401 && inbox) return location.reload();
  if (!response.ok) return;
  const waiting = inbox
    ? merge(new DOMParser().parseFromString(await response.text(), "text/html"))
    : (await response.json()).waiting;
  Object.assign(document.querySelector("#waiting"), {
    textContent: waiting,
    hidden: waiting === "0",
  });
}

async function keepUp() {
  // The gateway may be restarting, and the next try will tell.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(keepUp, inbox ? POLL_MS : 5 * POLL_MS);
}
setTimeout(keepUp, POLL_MS);
