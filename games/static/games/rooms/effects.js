// @ts-check
// What is shown or heard once, as it happens: a thulla, a pick-up, getting away.

import { byId, isAnimated, make, setLengths } from "./dom.js";
import { say } from "./i18n.js";
import { faceAt } from "./trick.js";
import { thullaExclamation } from "./words.js";

const BUBBLE_MS = 2600;
const STAMP_MS = 1500;
const PETALS_MS = 4000;
const PETALS = 44;
const TUNES = {
  turn: [523, 659],
  thulla: [220, 165],
  away: [523, 659, 784, 1047],
  loser: [392, 330, 262],
};

/** @param {keyof typeof TUNES} tune */
const chime = (tune) =>
  document.dispatchEvent(new CustomEvent("occasion:chime", { detail: TUNES[tune] }));

/** @param {HTMLElement} element @param {number} ms */
function showFor(element, ms) {
  element.setAttribute("aria-hidden", "true");
  byId("felt").append(element);
  setTimeout(() => element.remove(), ms);
}

/**
 * A word from a seat, above its face. It keeps out of the middle of the felt, where the trick is.
 * @param {number} seat @param {string | Node | (string | Node)[]} words @param {string} kind
 */
export function bubble(seat, words, kind) {
  byId("felt").querySelector(`.bubble[data-from="${seat}"]`)?.remove();
  const element = make("p", { class: ["bubble", kind], "data-from": seat }, words);
  showFor(element, BUBBLE_MS);
  const [felt, middle, face] = [byId("felt"), byId("middle"), faceAt(seat)].map((each) =>
    each.getBoundingClientRect(),
  );
  const x = face.x + face.width / 2;
  const isBeside = face.top > middle.top && face.top < middle.bottom;
  const left = isBeside && x > middle.right ? middle.right : 2;
  const right = isBeside && x < middle.left ? middle.left : innerWidth - 2;
  setLengths(element, { room: right - left });
  const { offsetWidth: width, offsetHeight: height } = element;
  const start = Math.max(left, Math.min(x - width / 2, right - width));
  const highest = middle.height && face.top >= middle.bottom ? middle.bottom : 2;
  const top = Math.max(face.top - height - 6, highest);
  setLengths(element, { x: start - felt.x, y: top - felt.y, tail: x - start });
}

function throwPetals() {
  if (!isAnimated()) return;
  const petal = () => make("i", { "--across": Math.random(), "--late": Math.random() });
  showFor(make("div", { class: "petals" }, Array.from({ length: PETALS }, petal)), PETALS_MS);
}

/** @param {any} view @param {any} [before] Nothing is celebrated on a page that has just opened. */
export function showEffects(view, before) {
  if (!before) return;
  const isNew = before.deal !== view.deal || before.event_count !== view.event_count;
  const isPickUp = view.ending?.kind === "pick_up";
  if (view.isMyTurn && (isNew || !before.isMyTurn) && !isPickUp) chime("turn");
  if (!isNew) return;
  if (view.is_thulla) showFor(make("strong", { class: "stamp" }, thullaExclamation()), STAMP_MS);
  // The player's own bubble would cover the words that say why.
  if (isPickUp && view.ending.seat !== view.seat) {
    bubble(view.ending.seat, say("+%(count)s cards", { count: view.ending.cards.length }), "bad");
  }
  for (const seat of view.isOver ? [] : view.justGotAway) {
    if (seat !== view.seat) bubble(seat, gettext("Got away!"), "good");
  }
  if (view.placeOf(view.you) && !before.placeOf(before.you)) {
    throwPetals();
    chime("away");
  } else if (view.isOver) chime(view.placeOf(view.seat) ? "away" : "loser");
  else if (isPickUp) chime("thulla");
}
