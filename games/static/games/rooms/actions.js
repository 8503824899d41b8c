// @ts-check
// The row of buttons above the hand. Each is there only while it can be used.

import { spoken } from "./cards.js";
import { askForHint, isReviewing, openReview } from "./coach.js";
import { byId, facts, fill, make } from "./dom.js";
import { liftedCard } from "./hand.js";
import { isolated, say } from "./say.js";
import { act } from "./server.js";
import { nameOf } from "./words.js";

/** @typedef {{key: string, label: string, run?: () => void, isMain?: boolean, waits?: number}} Action */

// A button that appears under a thumb waits for so long, and the next deal until all have seen the last.
const BOUNCE_MS = 450;
const RESULT_MS = 2500;
/** @type {Map<string, number>} When each that is showing appeared. */
let since = new Map();

// Taking a hand takes two taps. If a bot leads between them, it waits for its next chance.
/** @type {{deal: number, from: number, away: number, isSure: boolean} | null} */
let taking = null;

export const secondsWaited = (/** @type {any} */ view) => view.waited + (performance.now() - view.receivedAt) / 1000;

/** @param {any} view @param {(move: string) => void} play @param {() => void} changed */
export function showActions(view, play, changed) {
  // What was agreed to must not turn into losing.
  if (taking?.isSure && view.away.length > taking.away) taking = null;
  if (taking && (taking.deal !== view.deal || taking.from !== view.next_hand?.seat)) taking = null;
  if (taking?.isSure && view.legal.includes("take")) {
    taking = null;
    return play("take");
  }
  const setTaking = (/** @type {typeof taking} */ value) => () => ((taking = value), changed());
  const every = /** @type {Action[]} */ (offered(view, play, setTaking).filter(Boolean));
  for (const { key, waits } of every) if (waits && !since.has(key)) setTimeout(changed, waits + 10);
  since = new Map(every.map(({ key }) => [key, since.get(key) ?? performance.now()]));
  const actions = every.map((each) => (performance.now() - Number(since.get(each.key)) < (each.waits ?? 0) ? { ...each, run: undefined } : each));
  fill(byId("actions"), actions.map(({ key, label, run }) => [key, label, !run]), () =>
    actions.map(({ key, label, isMain, run }) =>
      make("button", { class: isMain && "primary", disabled: !run, "data-key": key, onclick: () => latest.find((each) => each.key === key)?.run?.() }, label),
    ),
  );
  latest = actions;
}

/** @type {Action[]} A button outlasts the view that it was made for. */
let latest = [];

/** @param {any} view @param {(move: string) => void} play @param {(value: typeof taking) => () => void} setTaking */
function offered(view, play, setTaking) {
  if (!view.self) return [];
  if (view.self.is_absent || !view.isSeated) return [{ key: "back", label: gettext("I am back"), isMain: true, run: () => act("come-back") }];
  if (!view.isPlaying) {
    if (facts.is_lesson) return [];
    return [
      view.deal > 0 && view.seat >= 0 && { key: "review", label: isReviewing ? gettext("Thinking…") : pgettext("look back at a deal", "Review"), waits: BOUNCE_MS, run: () => openReview(view.deal) },
      { key: "deal", label: view.deal ? gettext("Deal again") : pgettext("hand the cards out", "Deal"), isMain: true, waits: view.deal ? RESULT_MS : 0, run: () => act("deal", { after: view.deal }) },
    ];
  }
  const next = view.next_hand && { name: nameOf(view, view.next_hand.seat), count: view.hand_sizes[view.next_hand.seat] };
  if (taking && !taking.isSure) {
    const label = view.next_hand.taking_loses ? say("Take all %(count)s: you lose the deal", next) : say("Take all %(count)s: %(name)s gets away", next);
    return [
      { key: "take", label: gettext("No, leave it"), run: setTaking(null) },
      { key: "sure", label, isMain: true, waits: BOUNCE_MS, run: setTaking({ ...taking, away: view.away.length, isSure: true }) },
    ];
  }
  const card = liftedCard();
  const awaited = view.players[view.turn];
  const isHeldUp = view.turn !== view.seat && !awaited.is_bot && !awaited.is_absent && secondsWaited(view) > 1.5 * view.grace;
  return [
    taking && { key: "take", label: gettext("Taking at the next chance. Cancel"), run: setTaking(null) },
    !taking && view.legal.includes("take") && !facts.is_lesson && { key: "take", label: say("Take %(name)s’s hand", next), run: setTaking({ deal: view.deal, from: view.next_hand.seat, away: view.away.length, isSure: false }) },
    isHeldUp && { key: "stand-in", label: say("Let a bot play for %(name)s", { name: isolated(awaited.name) }), run: () => act("go-on-without", { who: awaited.id }) },
    view.may_skip && { key: "skip", label: gettext("Skip to the end"), isMain: !facts.is_lesson, waits: BOUNCE_MS, run: () => act("skip") },
    view.isMyTurn && view.legal.includes("draw") && { key: "draw", label: gettext("Draw a card"), isMain: true, run: () => play("draw") },
    view.isMyTurn && view.has_hints && view.legalCards.length > 1 && { key: "advice", label: gettext("Hint"), run: askForHint },
    view.isMyTurn && card && { key: "play", label: say("Play the %(card)s", { card: spoken(card) }), isMain: true, run: () => play(card) },
    view.isMyTurn && !card && view.legalCards.length > 0 && { key: "hint", label: gettext("Tap a card") },
  ];
}
