// @ts-check
// Draws the hand. What a touch does is in gestures.js and choice.js.

import { face, sorted, spoken } from "./cards.js";
import { byId, make, setLengths } from "./dom.js";
import { handLayout } from "./layout.js";

const hand = byId("hand");
let deal = "";

/** @returns {HTMLElement[]} */
export const cardButtons = () => [...hand.children];
/**
 * With two packs a hand may hold a card twice, so each has a key, such as "TD1".
 * @param {string} key
 */
export const buttonOf = (key) => cardButtons().find((each) => each.dataset.key === key);
export const firstPlayable = () =>
  cardButtons().find((each) => each.getAttribute("aria-disabled") !== "true");

/** @param {any} view @param {{key: string, isWaiting: boolean} | undefined} chosen */
export function showHand(view, chosen) {
  const focusedAt = cardButtons().indexOf(/** @type {any} */ (document.activeElement));
  const cards = sorted(view.hand);
  hand.hidden = !view.hasHand || view.placeOf(view.seat) > 0;
  keepButtonsFor(cards, view.dealKey);

  const space = { width: hand.clientWidth, height: parseFloat(getComputedStyle(hand).minHeight) };
  const layout = handLayout(cards, space);
  setLengths(hand, { "card-width": layout.cardWidth });
  setLengths(byId("near"), { "hand-height": layout.height });
  for (const [index, button] of cardButtons().entries()) {
    const { x, y, degrees } = layout.spots[index];
    const isChosen = button.dataset.key === chosen?.key;
    const isUnplayable = view.isUnplayable(cards[index]);
    setLengths(button, { x, y });
    button.style.setProperty("--turn", `${degrees.toFixed(1)}deg`);
    button.setAttribute("aria-pressed", String(isChosen));
    button.setAttribute("aria-disabled", String(isUnplayable));
    button.classList.toggle("unplayable", isUnplayable);
    button.classList.toggle("waiting", isChosen && chosen?.isWaiting === true);
  }

  const focused = cardButtons().find((each) => each === document.activeElement);
  const successor =
    focusedAt < 0 ? undefined : cardButtons()[Math.min(focusedAt, cards.length - 1)];
  makeTabStop(focused ?? successor ?? firstPlayable());
  if (!focused) successor?.focus({ preventScroll: true });
}

/**
 * A card keeps its button, so that it can slide, and stays under a finger.
 * @param {string[]} cards @param {string} latestDeal
 */
function keepButtonsFor(cards, latestDeal) {
  const keys = cards.map((card, index) => `${card}${cards[index - 1] === card ? 2 : 1}`);
  const isNewDeal = deal !== latestDeal;
  deal = latestDeal;
  for (const button of cardButtons()) {
    if (isNewDeal || !keys.includes(button.dataset.key ?? "")) button.remove();
  }
  const arrival = hand.children.length ? "picked-up" : "dealt";
  for (const [index, key] of keys.entries()) {
    if (buttonOf(key)) continue;
    const card = cards[index];
    const button = make(
      "button",
      { class: arrival, "data-card": card, "data-key": key, "aria-label": spoken(card) },
      face(card),
    );
    button.style.setProperty("--index", index);
    hand.insertBefore(button, hand.children[index] ?? null);
  }
}

/** @param {HTMLElement | undefined} stop */
export function makeTabStop(stop) {
  for (const each of cardButtons()) each.tabIndex = each === stop ? 0 : -1;
}
