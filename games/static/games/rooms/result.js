// @ts-check
// A player's own result: as soon as they get away, and at the head of the end of a deal.

import { badge, byId, config, fill, make } from "./dom.js";
import { fan } from "./felt.js";
import { isolated, ordinal, say } from "./i18n.js";
import { aboutSeat } from "./words.js";

// Each deal of a room has the next one.
const COMFORTS = [
  gettext("The cards liked you too much to leave. Have some tea."),
  gettext("Somebody had to look after the cards. Thank you!"),
  gettext("Everyone else is happy, thanks to you. This tea is yours."),
  gettext("The best company always stays to the end."),
  gettext("All your bad luck is used up now. Have some tea."),
];

/** @param {any} view @returns {{seat: number, headline: string, more: string} | undefined} */
export function resultOf(view) {
  // It matters more than the last deal, which the match's winner may even have lost.
  const match = view.isOver && view.match?.result;
  if (match?.is_won) return { seat: view.seat, headline: match.headline, more: match.record };
  const place = view.placeOf(view.you);
  const name = view.isOver && isolated(view.players[view.loser].name);
  if (place) {
    return {
      seat: view.you,
      headline:
        place === 1
          ? gettext("You got away first!")
          : say("You got away %(place)s!", { place: ordinal(place) }),
      // The match's winner is named just below, and may be this deal's loser.
      more: name && !match ? say("%(name)s is the %(loser)s.", { name, loser: config.loser }) : "",
    };
  }
  if (!view.isOver) return undefined;
  const comfort = COMFORTS[(view.deal - 1) % COMFORTS.length];
  const more =
    view.loser === view.you ? comfort : say("A cup of tea for %(name)s, please!", { name });
  const yours = gettext("You are the %(loser)s");
  const theirs = gettext("%(name)s is the %(loser)s");
  return { seat: view.loser, headline: aboutSeat(view, view.loser, yours, theirs), more };
}

/** @param {any} view */
export function showResult(view) {
  const result = resultOf(view);
  for (const [id, shown] of Object.entries({
    verdict: view.isBetweenDeals && result,
    away: !view.isBetweenDeals && view.placeOf(view.you) && result,
  })) {
    const person = shown && view.players[shown.seat];
    fill(byId(id), [shown, person?.picture], () => (shown ? [portrait(view, shown)] : []));
  }
}

/** @param {any} view @param {{seat: number, headline: string, more: string}} result */
function portrait(view, { seat, headline, more }) {
  const hasWon = view.match?.result?.is_won;
  const hasLost = seat === view.loser && !hasWon;
  const held = hasLost && fan(Math.max(view.hand_sizes[seat], 1));
  const trophy = hasWon && make("span", { class: "trophy" });
  return make(
    "div",
    { class: ["result", hasLost ? "lost" : "got-away", view.isBetweenDeals && "verdict"] },
    make("div", { class: "portrait" }, held, badge(view.players[seat]), trophy),
    make("div", {}, make("h2", {}, headline), more && make("p", {}, more)),
  );
}
