// @ts-check
// The buttons above the hand, and under the result. Each is there only while it can be used.

import { askForHint, isReviewing, openReview } from "./coach.js";
import { byId, config, fill, make } from "./dom.js";
import { isolated, say } from "./i18n.js";
import { act } from "./server.js";
import { nameOf } from "./words.js";

/** @typedef {{key: string, label: string, run: () => void, isMain?: boolean, isAside?: boolean, waits?: number}} Action */

// A button that appears under a thumb waits for so long, and the next deal until all have seen
// the last.
const BOUNCE_MS = 450;
const RESULT_MS = 2000;

/** @type {Map<string, Action & {since: number}>} A button outlasts the view that it was made for. */
let showing = new Map();
/**
 * Taking a hand takes two presses. If a bot leads between them, it waits for its next chance.
 * @type {{deal: string, from: number, away: number, isSure: boolean} | null}
 */
let taking = null;

/** @param {any} view */
export const secondsWaited = (view) => view.waited + (performance.now() - view.receivedAt) / 1000;

/** @param {any} view @param {(move: string) => void} play @param {() => void} changed */
export function showActions(view, play, changed) {
  // What was agreed to must not turn into losing.
  if (taking?.isSure && view.away.length > taking.away) taking = null;
  if (taking && (taking.deal !== view.dealKey || taking.from !== view.next_hand?.seat))
    taking = null;
  if (taking?.isSure && view.legal.includes("take")) {
    taking = null;
    return play("take");
  }
  const inPlay = view.isPlaying ? duringADeal(view, play, changed) : [];
  const between = view.isBetweenDeals ? betweenDeals(view) : [];
  const before = showing;
  showing = new Map();
  for (const action of [...inPlay, ...between].filter(Boolean)) {
    showing.set(action.key, { ...action, since: before.get(action.key)?.since ?? Date.now() });
    if (action.waits && !before.has(action.key)) setTimeout(changed, action.waits + 10);
  }
  const asides = inPlay.filter((each) => each?.isAside);
  const others = inPlay.filter((each) => !asides.includes(each));
  showButtons(byId("actions"), others);
  showButtons(byId("asides"), asides);
  showButtons(byId("next"), between);
  byId("hint").hidden = !(view.isMyTurn && view.has_hints && view.legalCards.length > 1);
}

/** @param {Element} place @param {any[]} actions */
function showButtons(place, actions) {
  const buttons = actions.filter(Boolean).map(({ key, label, isMain, waits = 0 }) => {
    const isEarly = Date.now() - Number(showing.get(key)?.since) < waits;
    return { label, class: isMain && "primary", disabled: isEarly, "data-key": key };
  });
  fill(place, buttons, () =>
    buttons.map(({ label, ...attributes }) => {
      const onclick = () => showing.get(attributes["data-key"])?.run();
      return make("button", { ...attributes, onclick }, label);
    }),
  );
}

/** @param {any} view */
const isOut = (view) => view.self.is_absent || !view.isSeated;
const COME_BACK = {
  key: "back",
  label: gettext("Take my seat back"),
  isMain: true,
  run: () => act("come-back"),
};

/** @param {any} view @returns {any[]} */
function betweenDeals(view) {
  if (!view.self || config.is_lesson) return [];
  if (isOut(view)) return [COME_BACK];
  const again = view.match ? gettext("Next deal") : gettext("Deal again");
  return [
    // At a night, the next deal would begin while they were on another page.
    view.hasHand &&
      !view.is_dealt_by_itself && {
        key: "review",
        label: isReviewing ? gettext("Thinking…") : pgettext("look back at a deal", "Review"),
        waits: BOUNCE_MS,
        run: () => openReview(view.deal),
      },
    !(view.is_dealt_by_itself || view.match?.is_over) && {
      key: "deal",
      label: view.deal ? again : pgettext("hand the cards out", "Deal"),
      isMain: true,
      waits: view.deal && Math.max(view.has_hints ? 0 : RESULT_MS * view.slowness, BOUNCE_MS),
      run: () => act("deal", { after: view.deal }),
    },
  ];
}

/** @param {any} view @param {(move: string) => void} play @param {() => void} changed @returns {any[]} */
function duringADeal(view, play, changed) {
  if (!view.self) return [];
  if (isOut(view)) return [COME_BACK];
  const awaited = view.turn !== view.seat && view.awaited;
  const isHeldUp = awaited && view.grace !== null && secondsWaited(view) > 1.5 * view.grace;
  return [
    ...aboutTaking(view, changed),
    isHeldUp && {
      key: "stand-in",
      label: say("Let a bot play for %(name)s", { name: isolated(awaited.name) }),
      run: () => act("go-on-without", { who: awaited.id }),
    },
    view.may_skip && {
      key: "skip",
      label: gettext("Skip to the end"),
      isMain: true,
      waits: BOUNCE_MS,
      run: () => act("skip"),
    },
    view.prompt === "draw" && {
      key: "draw",
      label: gettext("Draw a card"),
      isMain: true,
      run: () => play("draw"),
    },
  ];
}

/** @param {any} view @param {() => void} changed @returns {Action[]} */
function aboutTaking(view, changed) {
  if (config.is_lesson || !(taking || view.legal.includes("take"))) return [];
  const { seat, taking_loses } = view.next_hand;
  const next = { name: nameOf(view, seat), count: view.hand_sizes[seat] };
  const answer = (/** @type {boolean | null} */ isSure) => () => {
    const offer = { deal: view.dealKey, from: seat, away: view.away.length };
    taking = isSure === null ? null : { ...offer, isSure };
    changed();
  };
  if (!taking) {
    return [
      { key: "take", label: say("Take %(name)s’s hand", next), isAside: true, run: answer(false) },
    ];
  }
  const cancel = { key: "take", label: gettext("Do not take the hand"), run: answer(null) };
  if (taking.isSure) return [{ ...cancel, isAside: true }];
  const label = taking_loses
    ? say("Take all %(count)s cards and lose", next)
    : say("Take all %(count)s: %(name)s gets away", next);
  return [cancel, { key: "sure", label, isMain: true, waits: BOUNCE_MS, run: answer(true) }];
}

byId("hint").addEventListener("click", askForHint);
