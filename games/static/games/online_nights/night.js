// @ts-check
// What an online night adds to the card table: its lobby, notices, standings and countdowns.
// The server words all of it. See games/online_nights/screen_json.py.

import { byId } from "../rooms/dom.js";
import { csrfToken, NO_CONNECTION, pageUrl } from "../rooms/server.js";

const STILL_HERE_MS = 5 * 60 * 1000;

/** @type {any} */
let night = {};
/** When the countdown ends, by `performance.now()`. */
let endsAt = 0;
/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** @param {Element} element @param {string} html Left alone if unchanged, to keep its focus. */
function setHtml(element, html = "") {
  if (shown.get(element) !== html) element.innerHTML = html;
  shown.set(element, html);
}

/** @param {any} latest */
function show(latest) {
  if (latest.go) return location.replace(latest.go);
  night = latest;
  endsAt = performance.now() + 1000 * (night.seconds ?? 0);
  byId("night-heading").textContent = night.heading;
  byId("night-deal").textContent = night.deal ?? "";
  byId("table").classList.toggle("covered", "cover" in night);
  byId("night-cover").hidden = !("cover" in night);
  byId("lobby-actions").hidden = !night.is_lobby;
  setHtml(byId("night-cover-text"), night.cover);
  setHtml(byId("night-notice"), night.notice);
  setHtml(byId("night-between"), night.between);
  for (const each of document.querySelectorAll("[data-tables-to-watch]"))
    setHtml(each, night.watch);
  byId("table").classList.toggle(
    "has-standings",
    byId("night-between").contains(document.querySelector(".standings")),
  );
  if ("call_link" in night) showCallLink();
  showCountdown();
}

function showCallLink() {
  for (const each of document.querySelectorAll("[data-call-link]")) {
    Object.assign(each, { href: night.call_link, hidden: !night.call_link });
  }
}

function showCountdown() {
  const seconds = Math.ceil((endsAt - performance.now()) / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const time = parts
    .slice(parts[0] ? 0 : 1)
    .map((each, index) => String(each).padStart(index ? 2 : 1, "0"))
    .join(":");
  byId("countdown").hidden = !night.is_lobby || seconds <= 0;
  for (const each of document.querySelectorAll("[data-countdown]")) {
    each.textContent = seconds > 0 ? time : "";
  }
}

/** @param {string} url @param {URLSearchParams} fields @returns {Promise<string>} Any refusal. */
async function post(url, fields) {
  fields.set("csrfmiddlewaretoken", csrfToken());
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(url, { method: "POST", body: fields, headers });
    const { message, go } = await response.json();
    if (go) location.assign(go);
    return message ?? "";
  } catch {
    return NO_CONNECTION;
  }
}

/** A button here must not load another page, which would take the cards off the screen. */
async function pressInPlace(/** @type {HTMLButtonElement} */ button) {
  const form = /** @type {HTMLFormElement} */ (button.form);
  const fields = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  fields.set(button.name, button.value);
  button.disabled = true;
  byId("night-refusal").textContent = await post(form.action, fields);
  button.disabled = false;
  button.closest("dialog")?.close();
  document.dispatchEvent(new Event("live:changed"));
}

function sayStillHere() {
  if (night.is_lobby && !document.hidden && byId("night-cover").dataset.hasName) {
    post(`${pageUrl}actions/`, new URLSearchParams({ do: "still-here" }));
  }
}

document.addEventListener("table:received", (/** @type {any} */ { detail }) => show(detail.night));
document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-ajax] button");
  byId("night-refusal").textContent = "";
  if (!(button instanceof HTMLButtonElement)) return;
  event.preventDefault();
  pressInPlace(button);
});
document.addEventListener("visibilitychange", sayStillHere);
setInterval(sayStillHere, STILL_HERE_MS);
setInterval(showCountdown, 500);
