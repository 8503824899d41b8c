// @ts-check
// The cards of the trick: they fly in from their players, and are swept to where they go.

import { face, spoken } from "./cards.js";
import { badge, byId, config, fill, isAnimated, make, setLengths } from "./dom.js";
import { trickLayout } from "./layout.js";
import { nameOf } from "./words.js";

const FLIGHT_MS = 260;
const SWEEP_MS = 380;
/** @type {Record<string, number>} How long a trick lies there once it has ended. */
const LIES_MS = { discard: 1000, pick_up: 2200 };
// The lesson's words about “these cards” take longer to read.
const LIES_IN_A_LESSON_MS = 7000;
const MOST_WITHOUT_FACES = 4;
const NARROWEST_WITH_PIPS = 44;

const list = byId("trick");
/** @type {Map<string, HTMLElement>} By deal, seat and card. */
let onFelt = new Map();
/** @type {{name: string, target: Element | null, timer: number} | undefined} */
let ended;
/** @type {DOMRect | undefined} */
let thrownFrom;
let isFirstShowing = true;

/** Where the player let go of the card that they are about to play. @param {DOMRect} box */
export function throwFrom(box) {
  thrownFrom = box;
}

/** @param {number} seat */
export const faceAt = (seat) => byId("seats").querySelector(`[data-seat="${seat}"] > .badge`);

/** @param {any} view @param {import("./layout.js").Size} middle @param {number} faceSize */
export function showTrick(view, middle, faceSize) {
  const count = view.players.length;
  const { isRing, cardWidth, spots } = trickLayout(count, middle, 1.9 * faceSize);
  setLengths(list, { "card-width": cardWidth });
  list.classList.toggle("named", !isRing || count > MOST_WITHOUT_FACES);
  list.classList.toggle("small-cards", cardWidth < NARROWEST_WITH_PIPS);
  followTheEnding(view);

  const before = onFelt;
  onFelt = new Map();
  for (const [index, { seat, card, mark }] of playsIn(view).entries()) {
    const key = `${view.dealKey} ${seat} ${card}`;
    const element = before.get(key) ?? list.appendChild(make("li", { "data-card": card }));
    onFelt.set(key, element);
    element.className = mark;
    setLengths(element, spots[isRing ? view.fromViewer(seat) : index]);
    fill(element, [view.players[seat], mark], () => playedCard(view, seat, card, mark));
    if (before.delete(key) || isFirstShowing) continue;
    flyIn(element, (seat === view.seat && thrownFrom) || faceAt(seat).getBoundingClientRect());
  }
  for (const element of before.values()) element.remove();
  thrownFrom = undefined;
  isFirstShowing = false;
}

/** @param {any} view @returns {{seat: number, card: string, mark: string}[]} */
function playsIn(view) {
  if (view.move?.kind === "draw") {
    return [{ seat: view.move.seat, card: view.move.cards[0], mark: "drawn" }];
  }
  if (!view.ending) return marked({ plays: view.trick, top: view.top, is_thulla: view.is_thulla });
  return ended?.target ? marked(view.last_trick) : [];
}

/** @param {{plays: [number, string][], top: number, is_thulla: boolean}} trick */
export const marked = ({ plays, top, is_thulla }) =>
  plays.map(([seat, card], index) => {
    const isThulla = is_thulla && index === plays.length - 1;
    return {
      seat,
      card,
      mark: isThulla ? "thulla" : seat === top && plays.length > 1 ? "top" : "",
    };
  });

/** @param {any} view @param {number} seat @param {string} card @param {string} mark */
export function playedCard(view, seat, card, mark) {
  const label = {
    top: pgettext("on the highest card", "highest"),
    drawn: pgettext("on a card that was drawn", "drawn"),
    thulla: config.thulla,
  }[mark];
  return [
    face(card),
    badge({ ...view.players[seat], is_bot: false }),
    make("span", { class: "unseen" }, `${nameOf(view, seat)}: ${spoken(card)} `),
    label && make("small", {}, label),
  ];
}

/** An ended trick goes after a while, or when the next card comes. @param {any} view */
function followTheEnding(view) {
  const name = view.ending ? `${view.dealKey} ${view.event_count}` : undefined;
  if (name === ended?.name) return;
  sweep();
  ended = undefined;
  if (!name) return;
  const { kind, seat } = view.ending;
  const target = byId("felt").querySelector(
    kind === "discard" ? "#discard-pile" : `[data-seat="${seat}"]`,
  );
  const wait = config.is_lesson
    ? LIES_IN_A_LESSON_MS
    : LIES_MS[kind] * Math.max(view.slowness, 0.5);
  // With no motion, a trick that vanished would leave no sign of where it went.
  ended = { name, target, timer: isAnimated() && view.isPlaying ? setTimeout(sweep, wait) : 0 };
}

function sweep() {
  if (!ended?.target) return;
  clearTimeout(ended.timer);
  const to = ended.target.getBoundingClientRect();
  for (const element of onFelt.values()) {
    const frames = [{ transform: `${shift(element, to)} scale(.35)`, opacity: 0.4 }];
    const timing = { duration: isAnimated() ? SWEEP_MS : 0, easing: "ease-in" };
    element.animate(frames, { ...timing, fill: "forwards" }).onfinish = () => element.remove();
  }
  onFelt.clear();
  ended.target = null;
}

/** @param {HTMLElement} element @param {DOMRect} from */
function flyIn(element, from) {
  if (!isAnimated()) return;
  const scale = from.width / element.offsetWidth;
  const frames = { transform: [`${shift(element, from)} scale(${scale}) rotate(-8deg)`, "none"] };
  element.animate(frames, { duration: FLIGHT_MS, easing: "cubic-bezier(.2, .8, .3, 1)" });
}

/**
 * The transform that would put its centre on that of the box.
 * @param {Element} element @param {DOMRect} box
 */
function shift(element, box) {
  const own = element.getBoundingClientRect();
  const x = box.x + box.width / 2 - (own.x + own.width / 2);
  const y = box.y + box.height / 2 - (own.y + own.height / 2);
  return `translate(${x}px, ${y}px)`;
}
