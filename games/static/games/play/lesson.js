// @ts-check
// What the guided deal says at each point. Its hands are in lesson.py.

import { SUIT_NAMES } from "./cards.js";
import { facts } from "./dom.js";
import { canFollow, capital, does, nameOf } from "./words.js";

export function tip(/** @type {any} */ view) {
  const { thulla, loser } = facts;
  if (view.away.includes(view.seat)) return `Your hand is empty, so you got away! The last one left with cards is the ${loser}.`;
  if (view.isOver) return `You were the last one left. That makes you the ${loser}, this time.`;
  if (!view.move) return `Get rid of your cards and you get away. The last one left is the ${loser}.`;
  if (view.ending?.kind === "pick_up") {
    const trumps = view.trump ? ` In your rules, ${SUIT_NAMES[view.trump]} are now trumps.` : "";
    return `${capital(thulla)}! It ends the trick. ${does(view, view.ending.seat, "were", "was")} top, and must pick it all up.${trumps}`;
  }
  if (view.ending) return `Everyone followed suit, so those cards are gone for good. The top card leads next: ${view.isMyTurn ? "yours" : `${nameOf(view, view.turn)}’s`}.`;
  const led = SUIT_NAMES[view.trick[0]?.[1][1]];
  if (!view.isMyTurn || !led) return "Each plays one card in turn. The highest of the suit led is the top card.";
  if (!canFollow(view) && view.hand.length === 1) return `You have no ${led}, so play your last card.`;
  if (!canFollow(view)) return `You have no ${led}, so you may throw any card. That is a ${thulla}: a fine way to lose a high one!`;
  if (!view.last_trick) return `${capital(led)} were led, and you must follow suit. Tap one of your ${led}, then tap Play.`;
  return `Follow suit again. Stay under the top card if you can: after a ${thulla}, it is the top card that picks up.`;
}
