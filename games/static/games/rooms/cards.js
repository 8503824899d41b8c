// @ts-check
// A card is spelt as in the bot protocol, such as "TD".

import { make } from "./dom.js";

const RANKS = "23456789TJQKA";
// A phrase for each rank, since the word for "of" agrees with it.
const CARD_NAMES = [
  gettext("two of %(suit)s"),
  gettext("three of %(suit)s"),
  gettext("four of %(suit)s"),
  gettext("five of %(suit)s"),
  gettext("six of %(suit)s"),
  gettext("seven of %(suit)s"),
  gettext("eight of %(suit)s"),
  gettext("nine of %(suit)s"),
  gettext("ten of %(suit)s"),
  gettext("jack of %(suit)s"),
  gettext("queen of %(suit)s"),
  gettext("king of %(suit)s"),
  gettext("ace of %(suit)s"),
];
/** @type {Record<string, string>} Black and red in turn, as a hand is sorted. */
export const SUIT_NAMES = { S: gettext("spades"), H: gettext("hearts"), C: gettext("clubs"), D: gettext("diamonds") };

export const isCard = (/** @type {string} */ move) => move.length === 2;
export const spoken = (/** @type {string} */ card) => interpolate(CARD_NAMES[RANKS.indexOf(card[0])], { suit: SUIT_NAMES[card[1]] }, true);

const order = (/** @type {string} */ card) => Object.keys(SUIT_NAMES).indexOf(card[1]) * RANKS.length + RANKS.indexOf(card[0]);
export const sorted = (/** @type {string[]} */ cards) => [...cards].sort((a, b) => order(a) - order(b));

/** All that tells it apart is in its top left corner, which a full hand leaves in view. */
export function face(/** @type {string} */ [rank, suit]) {
  const isTen = rank === "T";
  const picture = "JQK".includes(rank) ? `#court-${rank}` : `#suit-${suit}`;
  return make(
    "svg",
    { class: `face suit-${suit}`, viewBox: "0 0 60 84", "aria-hidden": "true" },
    make("rect", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 6 }),
    make("text", { x: 15, y: 24, textLength: isTen && 25, lengthAdjust: "spacingAndGlyphs" }, isTen ? "10" : rank),
    make("use", { href: `#suit-${suit}`, x: 5, y: 28, width: 20, height: 20 }),
    make("use", { href: picture, x: 24, y: 47, width: 32, height: 32 }),
  );
}
