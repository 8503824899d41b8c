// @ts-check
// The table's ways to the coach: a hint, and a finished deal's review.

import { byId } from "./dom.js";
import { patiently } from "./server.js";

export let isReviewing = false;
export const addressOfDeal = (/** @type {number} */ deal) => `${byId("table").dataset.room}deals/${deal}/`;

export function openReview(/** @type {number} */ deal) {
  isReviewing = true;
  location.assign(`${addressOfDeal(deal)}review/`);
}
addEventListener("pageshow", () => (isReviewing = false));

export async function askForHint() {
  const { at } = byId("table").dataset;
  const hint = await patiently("hint/").then((response) => response.json()).catch(() => ({ message: gettext("There is no connection. Try again in a moment.") }));
  if (byId("table").dataset.at !== at) return;
  document.dispatchEvent(new CustomEvent(hint.card ? "table:hinted" : "table:refused", { detail: hint.card ? hint : hint.message }));
}
