// @ts-check

import { isCard } from "./cards.js";

/** The table as the server last told it (see telling.py), with the questions that the page asks of it. */
export function viewOf(/** @type {any} */ told) {
  const isPlaying = told.turn !== null;
  const ids = told.deal ? told.lineup : told.seated;
  const seat = ids.indexOf(told.me);
  const legal = told.legal_moves ?? [];
  const [move, ...effects] = told.events;
  const stillIn = ids.length - told.away.length;
  const step = told.direction === "clockwise" ? 1 : -1;
  const around = (/** @type {number} */ from) => ids.map((/** @type {any} */ _, /** @type {number} */ n) => (from + (n * step + ids.length)) % ids.length);
  // It alone ends a deal on a card while the trick is unsettled.
  const isShootOut = told.loser !== null && move?.kind === "play" && told.trick.length > 0;
  // A league counts only its own players, so its loser may be out of cards before a bot or a visitor.
  const hasEscaped = (/** @type {number} */ each) => each !== told.league_loser;
  const ranOut = effects.filter((/** @type {any} */ each) => each.kind === "away").map((/** @type {any} */ each) => each.seat);
  return {
    ...told,
    loser: told.loser === null ? null : (told.league_loser ?? told.loser),
    escaped: told.away.filter(hasEscaped),
    receivedAt: performance.now(),
    isPlaying,
    isOver: told.loser !== null,
    isPicking: Object.keys(told.piles).length > 0,
    // By seat: those of the deal on the felt, or else of the first.
    players: ids.map((/** @type {number} */ id) => ({ id, ...told.people[id] })),
    // In that deal, or -1.
    seat,
    self: told.people[told.me],
    isSeated: told.seated.includes(told.me),
    // Whom the page calls "you": not a seat that a bot is playing.
    you: told.people[told.me]?.is_absent ? -1 : seat,
    isMyTurn: seat === told.turn && !told.people[told.me].is_absent,
    hand: told.hand ?? [],
    legal,
    legalCards: legal.filter(isCard),
    move,
    // If the last move ended a trick, which then still lies there.
    ending: effects.find((/** @type {any} */ each) => ["discard", "pick_up"].includes(each.kind)),
    gotAway: ranOut.filter(hasEscaped),
    isShootOut,
    last_trick: isShootOut ? { plays: told.trick, top: told.top, is_thulla: true } : told.last_trick,
    // The drawn card, to which a thulla would end the deal.
    opensShootOut: move?.kind === "draw" && move.source === null && stillIn === 2,
    stillIn,
    inOrderOfPlay: around(Math.max(seat, 0)),
    next: around(Math.max(seat, 0)).find((/** @type {number} */ each) => each !== seat && !told.away.includes(each)),
  };
}
