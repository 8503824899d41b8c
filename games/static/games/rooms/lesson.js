// @ts-check
// What the guided deal says at each point. Its hands are in lesson.py.

import { SUIT_NAMES } from "./cards.js";
import { config } from "./dom.js";
import { say, sentences } from "./i18n.js";
import { aboutSeat, thullaExclamation } from "./words.js";

/** @param {any} view */
export function tip(view) {
  const values = { suit: SUIT_NAMES[view.led_suit], thulla: config.thulla, loser: config.loser };
  if (!view.move || view.away.includes(view.seat)) {
    return say("Play all your cards to get away. The last player left is the %(loser)s.", values);
  }
  if (view.ending?.kind === "pick_up") {
    const yours = gettext("So you pick up all these cards, and you start the next trick.");
    const theirs = gettext("So %(name)s picks up all these cards.");
    return sentences(
      thullaExclamation(),
      view.explanation,
      aboutSeat(view, view.ending.seat, yours, theirs),
    );
  }
  if (view.ending) {
    return gettext(
      "Everyone played the same suit, so these cards are out of the game. The player of the highest card starts next.",
    );
  }
  if (!view.isMyTurn || !values.suit) {
    return gettext("Each player plays one card, in the same suit as the first card.");
  }
  if (view.prompt !== "follow") {
    return say(
      "You have no %(suit)s, so you may play any card. That is a %(thulla)s. It makes the player of the highest card pick up!",
      values,
    );
  }
  if (!view.last_trick) {
    return say(
      "You must play the same suit: %(suit)s. Slide a card up onto the table, or tap it twice.",
      values,
    );
  }
  return say(
    "Play the same suit again. A low card is safer: after a %(thulla)s, the highest card picks up.",
    values,
  );
}
