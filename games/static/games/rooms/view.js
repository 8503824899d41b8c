// @ts-check

import { isCard } from "./cards.js";

/**
 * The table as the server last sent it (see games/rooms/table_json.py), with the questions that
 * the page asks of it.
 * @param {any} data
 */
export function viewOf(data) {
  const ids = data.deal ? data.lineup : data.seated;
  const seat = ids.indexOf(data.me);
  const self = data.people[data.me];
  const isMyTurn = seat === data.turn && !self.is_absent;
  const players = ids.map((/** @type {number} */ id) => ({ id, ...data.people[id] }));
  const onTurn = players[data.turn];
  const legal = data.legal_moves ?? [];
  const legalCards = legal.filter(isCard);
  const playable = isMyTurn ? legalCards : data.cards_ahead;
  /** @type {{kind: string, seat: number}[]} */
  const [move, ...effects] = data.events;
  const ranOut = effects.filter(({ kind }) => kind === "away").map((each) => each.seat);
  return {
    receivedAt: performance.now(),
    ...data,
    loser: data.loser === null ? null : data.counted_loser,
    // A night's page goes from room to room, and each has a deal 1.
    dealKey: `${data.room} ${data.deal}`,
    isPlaying: data.turn !== null,
    isOver: data.loser !== null,
    isPicking: Object.keys(data.piles).length > 0,
    // By seat: those of the deal on the felt, or else of the first.
    players,
    // Whoever is on turn, unless a bot makes their move.
    awaited: onTurn && !onTurn.is_bot && !onTurn.is_absent ? onTurn : null,
    // In that deal, or -1.
    seat,
    self,
    isSeated: data.seated.includes(data.me),
    hasHand: data.deal > 0 && seat >= 0,
    // Whom the page calls "you": not a seat that a bot is playing.
    you: self?.is_absent ? -1 : seat,
    isMyTurn,
    hand: data.hand ?? [],
    legal,
    legalCards,
    move,
    // If the last move ended a trick, which then still lies there.
    ending: effects.find(({ kind }) => kind === "discard" || kind === "pick_up"),
    justGotAway: ranOut.filter((each) => data.got_away.includes(each)),
    /** Now, or later in this trick. @param {string} card */
    mayChoose: (card) => !self.is_absent && playable.includes(card),
    /** @param {string} card */
    isUnplayable: (card) => (isMyTurn || playable.length > 0) && !playable.includes(card),
    /** From 1, or 0 for a seat that has not got away. @param {number} each */
    placeOf: (each) => data.got_away.indexOf(each) + 1,
    /** How many seats clockwise from the bottom of the screen. @param {number} each */
    fromViewer: (each) => (each - Math.max(seat, 0) + ids.length) % ids.length,
  };
}

/**
 * The table with the player's card already on it, while the server's answer is on its way.
 * What comes of the card is left for the server to say.
 * @param {any} view @param {string} card
 */
export function withCardPlayed(view, card) {
  const at = view.hand.indexOf(card);
  const hand = view.hand.filter((/** @type {string} */ _, /** @type {number} */ n) => n !== at);
  const trick = [...view.trick, [view.seat, card]];
  const data = { ...view, hand, trick, top: null, events: [], legal_moves: [], cards_ahead: [] };
  return { ...viewOf(data), isMyTurn: false, is_thulla: false, isUnplayable: () => false };
}

/** @type {((view: any) => void)[]} */
const listeners = [];
/** @type {any} */
let latest;

/**
 * For scripts that add to the table.
 * @param {(view: any) => void} listener Gets each view that is shown.
 */
export function whenShown(listener) {
  listeners.push(listener);
  if (latest) listener(latest);
}

/** @param {any} view */
export function publish(view) {
  latest = view;
  for (const listener of listeners) listener(view);
}
