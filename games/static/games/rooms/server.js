// @ts-check
// live.js holds the connection. The table arrives by its stream, or is fetched when there is none.

import { byId } from "./dom.js";

const RETRY_MS = 1500;
const TIMEOUT_MS = 8000;
export const NO_CONNECTION = gettext("There is no connection. Try again in a moment.");

/** @type {string} */
export const pageUrl = byId("table").dataset.url;
/** The room's address. A night's page stays open while its player goes from room to room. */
export let roomUrl = pageUrl;

let streamed = 0;
let hasReceived = false;
let isFetching = false;
let isOutdated = false;
/** @type {(data: any) => void} */
let show;

/** @param {any} data */
function receive(data) {
  hasReceived = true;
  roomUrl = data.address ?? pageUrl;
  document.dispatchEvent(new CustomEvent("table:received", { detail: data }));
  show(data);
}

export function listen(/** @type {(data: any) => void} */ listener) {
  show = listener;
  document.addEventListener("live:table", (/** @type {any} */ { detail }) => {
    if (detail === null) return fetchTable();
    streamed++;
    receive(detail);
  });
  document.addEventListener("live:polled", fetchTable);
  // A room's page comes with its table, which is shown once the other modules are listening.
  document.addEventListener("DOMContentLoaded", () => {
    const first = byId("first-table");
    if (first && !hasReceived) receive(JSON.parse(first.textContent));
  });
  // The stream may have spoken before this module had loaded.
  fetchTable();
}

export function fetchWithTimeout(
  /** @type {string} */ address,
  /** @type {RequestInit} */ options = {},
) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  return fetch(address, { ...options, signal: controller.signal });
}

async function fetchTable() {
  // The answer that is on its way may be from before whatever has just changed.
  isOutdated = isFetching;
  if (isFetching) return;
  isFetching = true;
  try {
    const before = streamed;
    const response = await fetchWithTimeout(`${pageUrl}state/${location.search}`);
    if ([403, 404].includes(response.status)) return location.reload();
    const data = await response.json();
    // Whatever the stream has said meanwhile may be newer.
    if (response.ok && streamed === before) receive(data);
  } catch {
    // live.js says that the page is not connected, and tries again.
  } finally {
    isFetching = false;
    if (isOutdated) fetchTable();
  }
}

export const csrfToken = () => document.cookie.match(/getaway_csrf=(\w+)/)?.[1] ?? "";

/** @returns {Promise<string>} Why it was refused, if it was. Throws if no answer came. */
async function post(/** @type {string} */ address, /** @type {Record<string, any>} */ fields) {
  const response = await fetchWithTimeout(address, {
    method: "POST",
    body: new URLSearchParams({ ...fields, csrfmiddlewaretoken: csrfToken() }),
  });
  if ([403, 404].includes(response.status)) location.reload();
  const { message = "" } = await response.json();
  if (message) fetchTable();
  document.dispatchEvent(new Event("live:changed"));
  return message;
}

/** Sent until it is answered. The server counts a repeat once. */
export async function sendMove(/** @type {any} */ { deal, ply }, /** @type {string} */ move) {
  const address = `${roomUrl}moves/`;
  for (;;) {
    try {
      return await post(address, { deal, ply, move });
    } catch {
      byId("offline").hidden = false;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

export async function act(/** @type {string} */ action, fields = {}) {
  const refusal = await post(`${roomUrl}actions/`, { do: action, ...fields }).catch(
    () => NO_CONNECTION,
  );
  if (refusal) document.dispatchEvent(new CustomEvent("table:refused", { detail: refusal }));
}
