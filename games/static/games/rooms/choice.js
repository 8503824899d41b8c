// @ts-check
// The card that the player has chosen. A tap lifts it, and a second tap or a throw plays it.
// Before their turn, it waits for that turn, but only within the same trick.

import { config } from "./dom.js";
import { preference } from "./preferences.js";

// A thumb that bounces taps again sooner than this.
const BOUNCE_MS = 350;
// Long enough to see what the card is played on.
const WAITING_CARD_MS = 300;
const FORCED_CARD_MS = 900;

/** @type {{key: string, card: string, isWaiting: boolean} | undefined} */
export let chosen;
/** @type {{changed: () => void, play: (move: string, key?: string) => void, refuse: () => void}} */
let page;
/** @type {any} */
let view;
let tappedAt = -Infinity;
let timer = 0;

/** @param {typeof page} callbacks */
export function connectChoice(callbacks) {
  page = callbacks;
}

/** @param {string} key */
const cardOf = (key) => key.slice(0, 2);

/** @param {string | undefined} key */
function choose(key, isWaiting = false) {
  chosen = key ? { key, card: cardOf(key), isWaiting } : undefined;
}

/** @param {string} card */
export const lift = (card) => choose(`${card}1`);

export function putBack() {
  choose(undefined);
  page.changed();
}

/** @param {string} key */
export function tap(key) {
  const isAgain = chosen?.key === key;
  const isOneTap = preference("one-tap") === true;
  if ((isAgain || isOneTap) && performance.now() - tappedAt < BOUNCE_MS) return;
  tappedAt = performance.now();
  if (isAgain && (chosen?.isWaiting || !view.mayChoose(cardOf(key)))) return putBack();
  if (isAgain || isOneTap || view.isUnplayable(cardOf(key))) return throwCard(key);
  choose(key);
  page.changed();
}

/** @param {string} key */
export function throwCard(key) {
  const card = cardOf(key);
  if (view.isUnplayable(card)) return page.refuse();
  if (view.isMyTurn) return page.play(card, key);
  choose(key, view.mayChoose(card));
  page.changed();
}

/**
 * Keeps the choice true to the table, and plays a card that needs no more thought.
 * @param {any} latest
 */
export function followTable(latest) {
  const before = view;
  view = latest;
  if (before?.dealKey !== view.dealKey) choose(undefined);
  if (chosen && (!view.hand.includes(chosen.card) || view.isUnplayable(chosen.card)))
    choose(undefined);
  if (chosen?.isWaiting && trickOf(before) !== trickOf(view)) choose(undefined);
  if (before && turnOf(before) === turnOf(view)) return;
  clearTimeout(timer);
  if (!view.isMyTurn) return;
  const [only, ...others] = new Set(view.legalCards);
  if (chosen?.isWaiting) {
    timer = setTimeout(() => chosen?.isWaiting && throwCard(chosen.key), WAITING_CARD_MS);
  } else if (only && !others.length) {
    lift(only);
    // Taking a hand instead is still a choice.
    if (preference("forced") && !view.legal.includes("take") && !config.is_lesson) {
      timer = setTimeout(() => throwCard(`${only}1`), FORCED_CARD_MS);
    }
  }
}

/** @param {any} table */
const turnOf = (table) => `${table.dealKey} ${table.ply} ${table.isMyTurn}`;
/** It changes when a trick ends or a hand is taken. @param {any} table */
const trickOf = (table) => JSON.stringify([table.last_trick, table.hand.length, table.away]);
