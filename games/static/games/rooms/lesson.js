// @ts-check
// What the guided deal says at each point. Its hands are in lesson.py.

import { SUIT_NAMES } from "./cards.js";
import { facts } from "./dom.js";
import { capital, say } from "./say.js";
import { about, cryOfThulla } from "./words.js";

export function tip(/** @type {any} */ view) {
  const { thulla, loser } = facts;
  if (view.away.includes(view.seat)) return say("Your hand is empty, so you got away! The last one left with cards is the %(loser)s.", { loser });
  if (view.isOver) return say("You were the last one left. That makes you the %(loser)s, this time.", { loser });
  if (!view.move) return say("Get rid of your cards and you get away. The last one left is the %(loser)s.", { loser });
  if (view.ending?.kind === "pick_up") {
    const pickUp = about(view, view.ending.seat, gettext("It ends the trick. You were top, and must pick it all up."), gettext("It ends the trick. %(name)s was top, and must pick it all up."));
    const trumps = view.trump && say("In your rules, %(suit)s are now trumps.", { suit: SUIT_NAMES[view.trump] });
    return [cryOfThulla(), pickUp, trumps].filter(Boolean).join(" ");
  }
  if (view.ending) {
    const next = about(view, view.turn, gettext("The top card leads next: yours."), gettext("The top card leads next: %(name)s’s."));
    return [gettext("Everyone followed suit, so those cards are gone for good."), next].join(" ");
  }
  const suit = SUIT_NAMES[view.led_suit];
  if (!view.isMyTurn || !suit) return gettext("Each plays one card in turn. The highest of the suit led is the top card.");
  if (view.prompt !== "follow" && view.hand.length === 1) return say("You have no %(suit)s, so play your last card.", { suit });
  if (view.prompt !== "follow") return say("You have no %(suit)s, so you may throw any card. That is a %(thulla)s: a fine way to lose a high one!", { suit, thulla });
  if (!view.last_trick) return capital(say("%(suit)s were led, and you must follow suit. Tap one of your %(suit)s, then tap Play.", { suit }));
  return say("Follow suit again. Stay under the top card if you can: after a %(thulla)s, it is the top card that picks up.", { thulla });
}
