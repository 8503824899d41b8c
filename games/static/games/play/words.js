// @ts-check
// Every sentence about the play.

import { SUIT_NAMES, spoken } from "./cards.js";
import { facts } from "./dom.js";

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
export const cards = (/** @type {number} */ count) => `${count} card${count === 1 ? "" : "s"}`;
// So that a name in Urdu does not turn the sentence round.
export const isolated = (/** @type {string} */ name) => `\u2068${name}\u2069`;
export const nameOf = (/** @type {any} */ view, /** @type {number} */ seat) => (seat === view.you ? "You" : isolated(view.players[seat].name));
export const whose = (/** @type {any} */ view, /** @type {number} */ seat) => (seat === view.you ? "your" : `${nameOf(view, seat)}’s`);
const listed = (/** @type {string[]} */ names) => new Intl.ListFormat("en-GB").format(names);

/** Such as "You pick" or "Anu picks". @param {any} view @param {number} seat @param {string} verb */
export const does = (view, seat, verb, theirs = `${verb}s`) => `${nameOf(view, seat)} ${seat === view.you ? verb : theirs}`;

export function ordinal(/** @type {number} */ place) {
  return place + ({ one: "st", two: "nd", few: "rd" }[/** @type {string} */ (new Intl.PluralRules("en", { type: "ordinal" }).select(place))] ?? "th");
}

/** What the last move was, and what came of it. @param {any} view @param {any} [before] */
export function news(view, before) {
  if (!view.deal) return standing(view);
  if (!view.move) return facts.is_lesson ? "" : `${does(view, view.dealer, view.isPicking ? "cut" : "deal")}${view.isPicking ? " the pack" : ""}.`;
  const sentences = [theMove(view)];
  if (view.trump && before && !before.trump) sentences.push(`${capital(SUIT_NAMES[view.trump])} are now trumps.`);
  if (view.ending?.kind === "pick_up") sentences.push(`${does(view, view.ending.seat, "pick")} up ${view.ending.cards.length}.`);
  if (view.ending?.kind === "discard") sentences.push(`${capital(whose(view, view.ending.seat))} card was top.`);
  if (view.opensShootOut) sentences.push(`Shoot-out: a ${facts.thulla} on it, and ${does(view, view.move.seat, "lose").replace("You", "you")}.`);
  if (view.isShootOut) sentences.push("That wins the shoot-out.");
  else if (view.stalled) sentences.push("Play is going round in circles, so the fullest hand loses.");
  else if (view.gotAway.length === 1) sentences.push(`${does(view, view.gotAway[0], "get")} away!`);
  else if (view.gotAway.length) sentences.push(`${listed(view.gotAway.map((/** @type {number} */ seat) => nameOf(view, seat)))} get away!`);
  return sentences.join(" ");
}

function theMove(/** @type {any} */ view) {
  const { kind, seat, cards: [card], source } = view.move;
  if (kind === "take") return `${does(view, seat, "take")} ${whose(view, source)} hand.`;
  if (kind === "draw") return `${does(view, seat, "draw")} the ${spoken(card)} from ${source === null ? "the discards" : `${whose(view, source)} hand`}.`;
  if (view.ending?.kind === "pick_up" || view.isShootOut) return `${capital(facts.thulla)}! ${does(view, seat, "throw")} the ${spoken(card)}.`;
  return `${does(view, seat, view.trick.length === 1 ? "lead" : "play")} the ${spoken(card)}.`;
}

export const verdict = (/** @type {any} */ view) => `${does(view, view.loser, "are", "is")} the ${facts.loser}`;

/** What is wanted now, and of whom. */
export function prompt(/** @type {any} */ view) {
  const isOut = view.self && !view.isSeated ? "You are marked as not here, and will not be dealt in." : "";
  if (view.isOver) return isOut;
  if (!view.deal) return isOut || (view.isSeated ? "Deal when everyone is here." : "The first deal has not begun.");
  if (view.self?.is_absent && view.seat >= 0 && !view.away.includes(view.seat)) return "A bot is playing for you.";
  if (view.isMyTurn) return `Your turn: ${task(view)}.`;
  const waiting = view.isPicking ? `${nameOf(view, view.turn)} is picking a pile.` : `${whose(view, view.turn)} turn.`;
  if (view.seat < 0 && view.isSeated) return `You play from the next deal. ${waiting}`;
  if (view.seat < 0) return `You are watching. ${waiting}`;
  return view.away.includes(view.seat) ? `You are away. ${waiting}` : waiting;
}

function task(/** @type {any} */ view) {
  if (view.isPicking) return "pick a pile";
  if (view.legal.includes("draw")) return "you were top, so draw a card";
  if (view.move?.kind === "draw") return "that card is your lead";
  if (!view.trick.length) return isFirstTrick(view) ? "lead the ace of spades" : "lead any card";
  const led = view.trick[0][1][1];
  if (canFollow(view)) return `follow with a ${SUIT_NAMES[led].slice(0, -1)}`;
  const none = `no ${SUIT_NAMES[led]}, so`;
  if (isFirstTrick(view)) return `${none} throw any card away`;
  const mayTrump = view.legalCards.some((/** @type {string} */ card) => card[1] === view.trump);
  return mayTrump ? `${none} trump it or throw a ${facts.thulla}` : `${none} any card is a ${facts.thulla}`;
}

const isFirstTrick = (/** @type {any} */ view) => !view.last_trick && !facts.is_lesson;
export const canFollow = (/** @type {any} */ view) => view.legalCards[0][1] === view.trick[0][1][1];

export function whyNot(/** @type {any} */ view) {
  if (!view.trick.length) return "A deal opens with the ace of spades.";
  const suit = SUIT_NAMES[view.trick[0][1][1]];
  return `${capital(suit)} were led. While you have one, you must play it.`;
}

export function lastTrick(/** @type {any} */ view) {
  const { plays, top, is_thulla } = view.last_trick;
  if (view.isShootOut) return `${nameOf(view, plays.at(-1)[0])} threw a ${facts.thulla} on the drawn card, and won the shoot-out.`;
  if (!is_thulla) return `${capital(whose(view, top))} card was top. The cards were thrown away.`;
  return `${nameOf(view, plays.at(-1)[0])} threw a ${facts.thulla}. ${nameOf(view, top)} picked up ${plays.length}.`;
}

/** Whether the deal counts for the room's league, and who had a stand-in. */
export function standing(/** @type {any} */ view) {
  const helped = view.stood_in_for.map((/** @type {number} */ seat) => isolated(view.players[seat].name));
  const sentences = helped.length ? [`A bot stood in for ${listed(helped)}.`] : [];
  if (!view.league) return sentences.join(" ");
  const { obstacle, is_counted, why_not_counted } = view.league;
  const league = isolated(facts.league);
  if (is_counted) sentences.push(`That deal went into the results of ${league}.`);
  else if (why_not_counted && why_not_counted !== obstacle) sentences.push(`That deal did not count. ${why_not_counted}`);
  const which = view.isPlaying ? "This deal" : "The next deal";
  if (obstacle) sentences.push(`${which} does not count for ${league}. ${obstacle}`);
  else if (!is_counted) sentences.push(`${which} counts for ${league}.`);
  return sentences.join(" ");
}
