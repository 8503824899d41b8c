// @ts-check
// The card table. It knows no rule: the server says what happened, and which moves are legal.

import { secondsWaited, showActions } from "./actions.js";
import { isCard } from "./cards.js";
import * as choice from "./choice.js";
import { byId, config, fill } from "./dom.js";
import { showEffects } from "./effects.js";
import { showFelt } from "./felt.js";
import { listenToKeys, listenToPointer } from "./gestures.js";
import { buttonOf, firstPlayable, showHand } from "./hand.js";
import { say, sentences } from "./i18n.js";
import { tip } from "./lesson.js";
import { showMenu } from "./menu.js";
import { showParticipants } from "./participants.js";
import { showReactions } from "./reactions.js";
import { resultOf, showResult } from "./result.js";
import { listen, sendMove } from "./server.js";
import { throwFrom } from "./trick.js";
import { publish, viewOf, whenShown, withCardPlayed } from "./view.js";
import { explanation, news, prompt, whyNot } from "./words.js";

/** @type {Record<string, number>} However soon the next card comes, a trick's end is seen so long. */
const HOLD_MS = { discard: 500, pick_up: 1500 };
// The card that ends a deal is seen for so long before the result takes its place.
const LAST_CARD_MS = 1900;
// An explanation outlasts the others' next move or two, to give time to read it.
const READING_MS = 4500;
const SECONDS_OF_WARNING = 10;

const table = byId("table");
const title = document.title;

/** @type {any} */
let view;
/** @type {string | undefined} This page's move, until the table shows it or it is refused. */
let sent;
let holding = 0;
let heldUntil = 0;
let resultAt = 0;
let explainedAt = -Infinity;

/** @param {any} data */
function receive(data) {
  // The seat has ended, or moved to another device.
  if ("hasKey" in table.dataset && !data.me) return location.reload();
  clearTimeout(holding);
  // A night's lobby has no table.
  if (!data.people) return;
  const wait = sent ? 0 : heldUntil - performance.now();
  if (wait > 0) holding = setTimeout(() => show(viewOf(data)), wait);
  else show(viewOf(data));
}

/** @param {any} latest */
function show(latest) {
  const before = view?.room === latest.room ? view : undefined;
  view = latest;
  const hasMoved = before?.deal !== view.deal || before.ply !== view.ply;
  if (hasMoved) {
    const slowness = Math.min(view.slowness, 1);
    sent = undefined;
    heldUntil = performance.now() + (HOLD_MS[view.ending?.kind] ?? 0) * slowness;
    if (view.isOver && before?.isPlaying) resultAt = performance.now() + LAST_CARD_MS * slowness;
    if (view.isOver) setTimeout(draw, resultAt - performance.now() + 10);
  }
  if (hasMoved || !view.deal) explain(config.is_lesson ? tip(view) : explanation(view), before);
  table.dataset.at = `${view.deal}.${view.ply}`;
  document.title = view.isMyTurn ? say("● Your turn · %(title)s", { title }) : title;
  draw();
  publish(view);
  showEffects(view, before);
  announce(sentences(whatChanged(before, hasMoved), showReactions(view)));
}

/** Everything that changes with a touch, with time or with the screen, as well as with the table. */
function draw() {
  if (!view) return;
  const hadFocus = byId("main").contains(document.activeElement);
  const wasPlaying = table.classList.contains("playing");
  const isBetweenDeals = !view.isPlaying && (!view.deal || performance.now() >= resultAt);
  const shown = { ...(sent && isCard(sent) ? withCardPlayed(view, sent) : view), isBetweenDeals };
  const isOddEnd = view.ended_in_shoot_out || view.is_stalled;
  table.classList.toggle("gathering", !view.deal);
  table.classList.toggle("playing", !isBetweenDeals);
  table.classList.toggle("over", isBetweenDeals && view.isOver);
  table.classList.toggle("explains-the-end", isOddEnd && !view.placeOf(view.you));
  table.classList.toggle("has-hand", shown.hasHand);
  table.classList.toggle("my-turn", shown.isMyTurn);
  byId("between").hidden = !isBetweenDeals;
  choice.followTable(shown);
  showResult(shown);
  showHand(shown, choice.chosen);
  showPrompt(shown);
  showFelt(shown, play);
  showActions(shown, play, draw);
  // What had the focus has gone, and a keyboard or screen reader must not lose its place with it.
  if (document.activeElement !== document.body && document.activeElement?.clientWidth) return;
  if (isBetweenDeals && wasPlaying) byId("verdict").focus({ preventScroll: true });
  else if (hadFocus) firstPlayable()?.focus({ preventScroll: true });
}

/** @param {any} shown */
function showPrompt(shown) {
  const seconds = Math.max(Math.ceil(shown.turn_seconds - secondsWaited(shown)), 0);
  const isTimed = shown.turn_seconds && shown.awaited && !shown.is_paused && !sent;
  const warning =
    isTimed && seconds <= SECONDS_OF_WARNING && say("Seconds left: %(seconds)s", { seconds });
  const words = sentences(prompt(shown, choice.chosen), warning);
  fill(byId("prompt"), words, () => [words]);
}

/** @param {string} words @param {any} before */
function explain(words, before) {
  const isBeingRead = performance.now() - explainedAt < READING_MS && before?.deal === view.deal;
  if (!words && isBeingRead && view.isPlaying && !view.ending && !view.isMyTurn) return;
  Object.assign(byId("news"), { textContent: words, className: "" });
  explainedAt = words ? performance.now() : -Infinity;
}

/** For a screen reader. @param {any} before @param {boolean} hasMoved */
function whatChanged(before, hasMoved) {
  if (!hasMoved && prompt(view) === prompt(before) && view.loser === before.loser) return "";
  const result = view.isOver && resultOf(view);
  const isAsked = view.isMyTurn || !view.isPlaying || view.self?.is_absent;
  return sentences(
    news(view),
    config.is_lesson && tip(view),
    result && `${result.headline}\n${result.more}`,
    isAsked && prompt(view),
  );
}

/** @param {string} words */
function announce(words) {
  // A screen reader says nothing if the words are as before.
  const announcer = byId("announcer");
  if (words) announcer.textContent = words === announcer.textContent ? `${words}\u00a0` : words;
}

/** Words that last until the next move. @param {string} words @param {string} kind */
function showMessage(words, kind) {
  byId("menu").close();
  Object.assign(byId("news"), { textContent: words, className: kind });
  explainedAt = -Infinity;
  announce(words);
}

/** @param {string} move @param {string} [key] Of the card in the hand. */
async function play(move, key) {
  if (sent) return;
  const from = view;
  const button = key && buttonOf(key);
  if (button) throwFrom(button.getBoundingClientRect());
  sent = move;
  choice.putBack();
  const refusal = await sendMove(from, move);
  if (!refusal) return;
  if (view.dealKey === from.dealKey && view.ply === from.ply) sent = undefined;
  showMessage(refusal, "warning");
  draw();
}

function showChoice() {
  draw();
  if (choice.chosen?.isWaiting) announce(prompt(view, choice.chosen));
}

/** Browsers allow it only over HTTPS, and end it whenever the page is hidden. */
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}

choice.connectChoice({
  changed: showChoice,
  play,
  refuse: () => showMessage(whyNot(view), "warning"),
});
listenToPointer();
listenToKeys();
whenShown(showMenu);
whenShown(showParticipants);
document.addEventListener("table:refused", (/** @type {any} */ { detail }) =>
  showMessage(detail, "warning"),
);
document.addEventListener("table:hinted", (/** @type {any} */ { detail }) => {
  choice.lift(detail.card);
  showMessage(detail.message, "advice");
  draw();
});
document.addEventListener("visibilitychange", stayAwake);
new ResizeObserver(() => requestAnimationFrame(draw)).observe(byId("felt"));
setInterval(draw, 1000);
stayAwake();
listen(receive);
