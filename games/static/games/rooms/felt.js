// @ts-check
// The seats round the felt, and the piles on it.

import { back, SUIT_NAMES, suitMark } from "./cards.js";
import { badge, byId, config, fill, icon, make, setLengths } from "./dom.js";
import { ordinal, say, withCommas } from "./i18n.js";
import { seatLayout } from "./layout.js";
import { showTrick } from "./trick.js";
import { cards } from "./words.js";

const MOST_IN_A_FAN = 13;
const MOST_IN_A_PILE = 5;

/** @param {any} view @param {(move: string) => void} play */
export function showFelt(view, play) {
  const felt = byId("felt");
  const count = view.players.length;
  const size = { width: felt.clientWidth, height: felt.clientHeight };
  const { face, seatWidth, spots, middle } = seatLayout(count, size, !view.hasHand);
  setLengths(felt, {
    face,
    "seat-width": seatWidth,
    "middle-x": middle.x,
    "middle-y": middle.y,
    "middle-width": middle.width,
    "middle-height": middle.height,
  });
  felt.classList.toggle("many", count > 4);
  felt.classList.toggle("crowded", count > 10);
  byId("direction").setAttribute("class", view.direction);
  showSeats(view, spots);
  showTrick(view, middle, face);
  showDiscards(view);
  fill(byId("piles"), [view.piles, view.isMyTurn, view.deal], () => piles(view, play));
  fill(byId("trump"), view.trump, () => (view.trump ? trumps(view.trump) : []));
}

/** @param {any} view @param {import("./layout.js").Point[]} spots */
function showSeats(view, spots) {
  const list = byId("seats");
  fill(list, [view.order_of_play, view.players.map((/** @type {any} */ each) => each.id)], () =>
    view.order_of_play.map((/** @type {number} */ seat) =>
      make("li", { class: "seat", "data-seat": seat, "data-who": view.players[seat].id }),
    ),
  );
  for (const element of list.children) {
    const seat = Number(element.dataset.seat);
    const place = view.placeOf(seat);
    const isLoser = seat === view.counted_loser;
    setLengths(element, spots[view.fromViewer(seat)]);
    element.style.order = isLoser ? spots.length : place || spots.length - 1;
    element.classList.toggle("own", view.hasHand && seat === view.seat);
    element.classList.toggle("turn", seat === view.turn);
    element.classList.toggle("away", place > 0);
    element.classList.toggle("loser", isLoser);
    const words = describe(view, seat, isLoser);
    fill(element, [view.players[seat], view.deal, words], () => seatParts(view, seat, words));
  }
}

/** For a screen reader. @param {any} view @param {number} seat @param {boolean} isLoser */
function describe(view, seat, isLoser) {
  const person = view.players[seat];
  const place = view.placeOf(seat);
  return withCommas([
    person.is_bot && gettext("a bot"),
    person.is_absent && gettext("a bot plays for them"),
    view.deal && seat === view.dealer && gettext("the dealer"),
    place && say("got away %(place)s", { place: ordinal(place) }),
    !place && view.deal && cards(view.hand_sizes[seat]),
    seat === view.turn && gettext("their turn"),
    isLoser && say("the %(loser)s", { loser: config.loser }),
  ]);
}

/** @param {any} view @param {number} seat @param {string} words */
function seatParts(view, seat, words) {
  const person = view.players[seat];
  const place = view.placeOf(seat);
  const held = view.hand_sizes[seat] ?? 0;
  const isTallied = person.losses > 0 && view.deal > 1 && !view.match;
  return [
    fan(held),
    badge(person),
    person.is_absent && make("span", { class: "stand-in" }, icon("icon-bot")),
    (place || held) && make("b", { "aria-hidden": "true" }, place ? ordinal(place) : held),
    nameTag(seat === view.seat ? gettext("You") : person.name),
    isTallied && make("small", {}, say("lost %(losses)s", person)),
    make("span", { class: "unseen" }, `: ${words}`),
  ];
}

/** The stylesheet shrinks a long word, which a browser would break. @param {string} name */
const nameTag = (name) =>
  make("bdi", { "--letters": Math.max(...name.split(" ").map((word) => word.length)) }, name);

/** @param {number} count @param {string} kind */
function backs(count, kind) {
  const each = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    make("span", { "--offset": index - (count - 1) / 2 }, back());
  return make("span", { class: kind }, Array.from({ length: count }, each));
}

/** @param {number} held */
export const fan = (held) => backs(Math.min(held, MOST_IN_A_FAN), "fan");

/** @param {any} view */
function showDiscards(view) {
  const height = Math.min(Math.ceil(view.discards / 4), MOST_IN_A_PILE);
  byId("discards").hidden = !view.last_trick;
  fill(byId("discard-pile"), height, () => [backs(height, "heap")]);
}

/** @param {any} view @param {(move: string) => void} play */
function piles(view, play) {
  if (!view.deal) return [backs(MOST_IN_A_PILE, "heap")];
  return Object.entries(view.piles).map(([move, size]) =>
    make(
      "button",
      {
        class: "pile",
        disabled: !view.isMyTurn,
        "aria-label": say("A pile of %(size)s", { size }),
        "data-key": move,
        onclick: () => play(move),
      },
      back(),
      make("b", { class: "pile-size" }, size),
    ),
  );
}

/** @param {string} suit */
function trumps(suit) {
  return [
    suitMark(suit),
    make("span", { class: "unseen" }, say("%(suit)s are trump", { suit: SUIT_NAMES[suit] })),
    make("span", { "aria-hidden": "true" }, gettext("trump")),
  ];
}
