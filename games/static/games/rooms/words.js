// @ts-check
// The table's sentences. The server narrates each move: see games/narration.py.

import { SUIT_NAMES, spoken } from "./cards.js";
import { config } from "./dom.js";
import { capital, isolated, listed, say, sentences } from "./i18n.js";

/** @param {number} count */
export const cards = (count) =>
  interpolate(ngettext("%(count)s card", "%(count)s cards", count), { count }, true);
/** @param {any} view @param {number} seat */
export const nameOf = (view, seat) =>
  seat === view.you ? gettext("You") : isolated(view.players[seat].name);
export const thullaExclamation = () => `${capital(config.thulla)}!`;

/**
 * Whichever of two translated sentences is right for this seat. They may use its name and the
 * league's words.
 * @param {any} view @param {number} seat @param {string} yours @param {string} theirs
 */
export function aboutSeat(view, seat, yours, theirs, values = {}) {
  const known = { name: nameOf(view, seat), thulla: config.thulla, loser: config.loser };
  return interpolate(seat === view.you ? yours : theirs, { ...known, ...values }, true);
}

/** What the screen says of the last move. Most moves need no words. @param {any} view */
export function explanation(view) {
  if (!view.deal) return leagueStatus(view);
  if (!view.move) return view.league?.who_will_lose ?? "";
  return sentences(view.explanation, leagueLoss(view));
}

/** What a screen reader says of it. @param {any} view */
export function news(view) {
  if (view.move) return sentences(view.news, leagueLoss(view));
  return sentences(view.deal && !config.is_lesson && whoDeals(view), explanation(view));
}

/** It is settled before the deal ends, if bots or visitors are still in. @param {any} view */
function leagueLoss(view) {
  if (!view.isPlaying || view.league_loser === null) return "";
  const yours = gettext("%(league)s counts you as the %(loser)s.");
  const theirs = gettext("%(league)s counts %(name)s as the %(loser)s.");
  return aboutSeat(view, view.league_loser, yours, theirs, { league: isolated(config.league) });
}

/** @param {any} view */
function whoDeals(view) {
  return view.isPicking
    ? aboutSeat(view, view.dealer, gettext("You cut the pack."), gettext("%(name)s cuts the pack."))
    : aboutSeat(view, view.dealer, gettext("You deal."), gettext("%(name)s deals."));
}

/**
 * What is wanted now, and of whom.
 * @param {any} view @param {{card: string, isWaiting: boolean}} [chosen]
 */
export function prompt(view, chosen) {
  if (!view.isPlaying) return betweenDeals(view);
  if (view.self?.is_absent && view.seat >= 0 && !view.away.includes(view.seat)) {
    return gettext("A bot is playing for you.");
  }
  if (chosen?.isWaiting) {
    return say("The %(card)s will be played on your turn.", { card: spoken(chosen.card) });
  }
  if (view.isMyTurn) {
    const hasChosen = chosen && new Set(view.legalCards).size > 1;
    return hasChosen ? gettext("Tap the card again to play it.") : task(view);
  }
  if (view.waits_for_compiling) {
    return gettext("The bots are still getting ready. This takes about a minute, only once.");
  }
  if (view.seat >= 0) {
    const awaited = view.turn !== view.seat && view.awaited;
    return awaited ? say("%(name)s’s turn.", { name: isolated(awaited.name) }) : "";
  }
  return view.isSeated ? gettext("You play from the next deal.") : gettext("You are watching.");
}

/** @param {any} view */
function betweenDeals(view) {
  if (view.self && !view.isSeated) {
    return gettext("You have no seat now. Press “Take my seat back” to play.");
  }
  if (view.deal) return "";
  return view.isSeated && !view.is_dealt_by_itself
    ? gettext("Deal when everyone is here.")
    : gettext("The first deal has not begun.");
}

/** @type {Record<string, string>} */
const FOLLOW = {
  S: gettext("Your turn: play a spade."),
  H: gettext("Your turn: play a heart."),
  C: gettext("Your turn: play a club."),
  D: gettext("Your turn: play a diamond."),
};

/** The sentence for each `Prompt` of games/rooms/play_status.py. @param {any} view */
function task(view) {
  const values = { suit: SUIT_NAMES[view.led_suit], thulla: config.thulla };
  /** @type {Record<string, string>} */
  const byPrompt = {
    pick_pile: gettext("Your turn: pick a pile."),
    draw: gettext("Your last card was highest, so you must draw one."),
    lead_drawn_card: gettext("Your turn: play the card that you drew."),
    open_deal: gettext("Your turn: start with the ace of spades."),
    lead: gettext("Your turn: play any card."),
    follow: FOLLOW[view.led_suit],
    throw_away: say("You have no %(suit)s. Throw any card away.", values),
    trump_or_thulla: say("You have no %(suit)s. Play a trump or a %(thulla)s.", values),
    thulla: say("You have no %(suit)s. Any card is a %(thulla)s!", values),
  };
  return byPrompt[view.prompt];
}

/** Why a card cannot be played. @param {any} view */
export function whyNot(view) {
  if (!view.led_suit) return task(view);
  const suit = SUIT_NAMES[view.led_suit];
  return say("This trick began with %(suit)s. While you have one, you must play it.", { suit });
}

/** Whether the deal counts for the room's league, and for whom a bot played. @param {any} view */
export function leagueStatus(view) {
  const names = view.stood_in_for.map((/** @type {number} */ seat) =>
    isolated(view.players[seat].name),
  );
  const helped = names.length && say("A bot played for %(names)s.", { names: listed(names) });
  return sentences(helped, ...(view.league ? leagueSentences(view) : []));
}

/** @param {any} view */
function* leagueSentences({ league: status, isPlaying, new_rules }) {
  const values = { league: isolated(config.league) };
  if (status.is_counted) {
    yield say("That deal went into the results of %(league)s.", values);
    yield status.about_the_loser;
  } else if (status.why_not_counted) {
    yield gettext("That deal did not count.");
    if (!status.is_for_the_same_reason) yield status.why_not_counted;
  }
  if (status.obstacle) {
    yield isPlaying
      ? say("This deal does not count for %(league)s.", values)
      : say("The next deal does not count for %(league)s.", values);
    yield status.obstacle;
  } else if (!status.is_counted) {
    yield isPlaying
      ? say("This deal counts for %(league)s.", values)
      : say("The next deal counts for %(league)s.", values);
  }
  if (!status.about_the_loser) yield status.who_will_lose;
  if (new_rules) {
    yield gettext("Tonight’s rules have changed. From the next deal, they are:");
    yield new_rules;
  }
}
