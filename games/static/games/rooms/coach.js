// @ts-check
// The table's ways to the coach: a hint, and a finished deal's review.

import { byId } from "./dom.js";
import { fetchWithTimeout, NO_CONNECTION, roomUrl } from "./server.js";

export let isReviewing = false;
/** @param {number} deal */
export const addressOfDeal = (deal) => `${roomUrl}deals/${deal}/`;

/** @param {number} deal */
export function openReview(deal) {
  isReviewing = true;
  location.assign(`${addressOfDeal(deal)}review/`);
}
addEventListener("pageshow", () => {
  isReviewing = false;
});

export async function askForHint() {
  const { at } = byId("table").dataset;
  const hint = await fetchWithTimeout(`${roomUrl}hint/`)
    .then((response) => response.json())
    .catch(() => ({ message: NO_CONNECTION }));
  if (byId("table").dataset.at !== at) return;
  const [name, detail] = hint.card ? ["table:hinted", hint] : ["table:refused", hint.message];
  document.dispatchEvent(new CustomEvent(name, { detail }));
}
