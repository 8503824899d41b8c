// @ts-check
// The top bar, and the dialogs round the game.

import { addressOfDeal } from "./coach.js";
import { byId, config, fill, make } from "./dom.js";
import { say } from "./i18n.js";
import { preference, remember } from "./preferences.js";
import { act } from "./server.js";
import { marked, playedCard } from "./trick.js";

/** @type {any} */
let view;

/**
 * A room's template leaves out the parts that it has no use for.
 * @param {string} id @param {boolean} isShown
 */
const showIf = (id, isShown) => byId(id)?.toggleAttribute("hidden", !isShown);

/** @param {any} latest */
export function showMenu(latest) {
  const isFirst = !view;
  view = latest;
  /** @type {any[]} */
  const seated = view.seated.map((/** @type {number} */ id) => ({ id, ...view.people[id] }));
  const isAlone = seated.every(({ id, is_bot }) => id === view.me || is_bot);
  const isFull = seated.filter((each) => !each.is_filler).length >= view.most_seats;
  byId("table").classList.toggle("same-seats", `${view.seated}` === `${view.lineup}`);
  byId("rules").textContent = view.rules;
  showIf("sit", !isFull || byId("sit")?.hasAttribute("data-has-place"));
  showIf("show-reactions", view.isSeated && !isAlone);
  showIf("invitation", !view.deal && view.isSeated && !view.is_locked);
  showIf("step-away", view.isSeated && !view.self.is_absent);
  showIf("lock", view.may_lock && !view.is_locked);
  showIf("pace", view.isSeated && seated.some((each) => each.is_bot));
  for (const button of document.getElementsByName("pace")) {
    Object.assign(button, { checked: button.getAttribute("value") === view.pace });
  }
  const pace = preference("pace");
  if (isFirst && view.has_hints && byId("pace") && pace && pace !== view.pace) {
    act("set-pace", { pace });
  }
  if (byId("turn-clock")) showClock(byId("turn-clock"), view.turn_seconds ?? 0);
  if (byId("deal-name")) byId("deal-name").textContent = nameOfDeal();
  if (byId("record")) showRecord(view.deal - view.isPlaying);
}

function nameOfDeal() {
  if (config.is_lesson) return gettext("Lesson");
  if (view.is_another_try) return gettext("Another try");
  if (view.match) return view.match.progress;
  return view.deal ? say("Deal %(number)s", { number: view.deal }) : gettext("New table");
}

/** @param {number} number Of the last deal that is over. */
function showRecord(number) {
  const link = (/** @type {string} */ path, /** @type {string} */ label) =>
    number && make("a", { href: addressOfDeal(number) + path }, label);
  fill(byId("record"), addressOfDeal(number), () => [
    link("review/", say("Review deal %(number)s", { number })),
    link("record.jsonl", say("Download deal %(number)s, with every hand", { number })),
  ]);
}

/**
 * A room made by the API may have a clock that the menu does not offer.
 * @param {HTMLSelectElement} menu @param {number} seconds
 */
function showClock(menu, seconds) {
  if (![...menu.options].some(({ value }) => Number(value) === seconds)) {
    const label = say("A bot plays for them after %(seconds)s seconds", { seconds });
    menu.add(new Option(label, String(seconds)));
  }
  menu.value = String(seconds);
}

function showLastTrick() {
  const cards = marked(view.last_trick).map(({ seat, card, mark }) =>
    make("li", { class: mark, "data-card": card }, playedCard(view, seat, card, mark)),
  );
  byId("last-cards").replaceChildren(...cards);
  byId("last-words").textContent = view.last_trick_summary;
}

document.addEventListener("click", (/** @type {any} */ { target }) => {
  if (target.matches("dialog")) return target.close("");
  const name = target.closest("[data-opens]")?.dataset.opens;
  if (name === "last-trick") showLastTrick();
  if (name) Object.assign(byId(name), { returnValue: "" }).showModal();
});
// On a slow line the button is drawn before this script arrives, and a press would be lost.
byId("show-menu").removeAttribute("disabled");
byId("lock")?.addEventListener("click", () => act("lock"));
byId("turn-clock")?.addEventListener("change", (/** @type {any} */ { target }) =>
  act("set-clock", { seconds: target.value }),
);
byId("pace")?.addEventListener("change", (/** @type {any} */ { target }) => {
  act("set-pace", { pace: target.value });
  remember("pace", target.value);
});
byId("step-away")?.addEventListener("click", () => {
  byId("menu").close();
  act("step-away");
});
