// @ts-check
// Who is at the table and how often each has lost, and the dialogs round the game.

import { addressOfDeal } from "./coach.js";
import { badge, byId, facts, fill, make } from "./dom.js";
import { TOP, played } from "./felt.js";
import { isolated, say, withCommas } from "./say.js";
import { act } from "./server.js";
import { lastTrick, standing } from "./words.js";

export function showCompany(/** @type {any} */ view) {
  const isAlone = view.seated.every((/** @type {number} */ id) => id === view.me || view.people[id].is_bot);
  const people = view.seated.filter((/** @type {number} */ id) => !view.people[id].is_filler);
  byId("between").hidden = view.isPlaying && !(facts.is_lesson && view.away.includes(view.seat));
  byId("sit")?.toggleAttribute("hidden", people.length >= view.most_seats && !("hasPlace" in byId("sit").dataset));
  byId("show-last-trick").hidden = !view.last_trick;
  byId("show-reactions")?.toggleAttribute("hidden", isAlone || !view.isSeated);
  byId("rules").textContent = view.rules;
  if (facts.is_lesson) return;
  byId("heading").textContent = view.is_another_try ? gettext("Another try") : view.deal ? say("Deal %(number)s", { number: view.deal }) : gettext("New table");
  byId("table").classList.toggle("gathering", !view.deal);
  byId("table").classList.toggle("has-company", !isAlone);
  byId("invitation").hidden = view.deal > 0 || !view.isSeated || view.is_locked;
  if (byId("turn-clock")) showClock(byId("turn-clock"), view.turn_seconds ?? 0);
  byId("step-away")?.toggleAttribute("hidden", !view.isSeated || view.self.is_absent);
  byId("lock")?.toggleAttribute("hidden", !view.may_lock || view.is_locked);
  const finished = view.deal - view.isPlaying;
  const link = (/** @type {string} */ path, /** @type {string} */ label) => make("a", { href: addressOfDeal(finished) + path }, label);
  const links = () => [link("review/", say("Review deal %(number)s", { number: finished })), " · ", link("record.jsonl", say("Download deal %(number)s, with every hand", { number: finished }))];
  fill(byId("record"), finished, () => (finished ? links() : []));
  for (const place of document.querySelectorAll("[data-company]")) {
    fill(place, [view.people, view.seated, view.isPlaying, view.is_locked, view.may_lock, view.may_keep_out, standing(view)], () => company(view));
  }
}

/** A room made by the API may have a clock that the menu does not offer. */
function showClock(/** @type {HTMLSelectElement} */ menu, /** @type {number} */ seconds) {
  if (![...menu.options].some(({ value }) => Number(value) === seconds)) menu.add(new Option(say("A bot stands in after %(seconds)s seconds", { seconds }), String(seconds)));
  menu.value = String(seconds);
}

function company(/** @type {any} */ view) {
  const gone = Object.keys(view.people).map(Number).filter((id) => !view.seated.includes(id) && (view.people[id].losses || view.may_keep_out.includes(id)));
  const size = view.seated.length;
  const hasFiller = view.seated.some((/** @type {number} */ id) => view.people[id].is_filler);
  const resize = (/** @type {string} */ label, /** @type {number} */ seats) => make("button", { "data-key": label, onclick: () => act("resize", { seats }) }, label);
  return [
    view.deal > 0 && standing(view) && make("p", { class: "counts" }, standing(view)),
    make("ul", { class: "rows company", "aria-label": gettext("Losses so far") }, [...view.seated, ...gone].map((id) => row(view, id))),
    view.is_locked && make("p", { class: "counts" }, facts.league ? gettext("This table is locked. Only the league’s own people can join or watch.") : gettext("This table is locked. Nobody new can join or watch.")),
    view.isSeated && make("p", { class: "actions" }, view.is_locked && view.may_lock && make("button", { "data-key": "unlock", onclick: () => act("unlock") }, gettext("Unlock the table")), size < view.most_seats && resize(gettext("Add a bot"), size + 1), hasFiller && size > view.min_seats && resize(gettext("Remove a bot"), size - 1)),
  ];
}

function row(/** @type {any} */ view, /** @type {number} */ id) {
  const person = view.people[id];
  const isSeated = view.seated.includes(id);
  const note = withCommas([id === view.me && gettext("you"), person.is_bot && gettext("bot"), person.is_visitor && gettext("visitor"), !isSeated && gettext("has left")]);
  const button = (/** @type {string} */ action, /** @type {string} */ label, onclick = () => void act(action, { who: id })) =>
    make("button", { "data-key": `${action}-${id}`, "aria-label": `${label}: ${isolated(person.name)}`, onclick }, label);
  const isOther = view.isSeated && isSeated && id !== view.me && !person.is_bot;
  const buttons = [
    facts.may_vouch && person.is_visitor && isSeated && !(view.isPlaying && view.lineup.includes(id)) && button("vouch", gettext("One of us")),
    isOther && !view.isPlaying && button("go-on-without", gettext("Not here")),
    view.may_keep_out.includes(id) && button("keep-out", gettext("Keep out"), () => askToKeepOut(id, person.name)),
  ].filter(Boolean);
  // A phone has room for only one beside the name.
  const areBelow = buttons.length > 1;
  return make(
    "li",
    {},
    make(
      "div",
      {},
      badge(person),
      make("span", {}, make("bdi", {}, person.name), note && make("small", {}, note)),
      !areBelow && buttons,
      view.deal > 0 && make("b", {}, say("lost %(losses)s", { losses: person.losses })),
    ),
    areBelow && make("div", { class: "buttons" }, buttons),
  );
}

function askToKeepOut(/** @type {number} */ id, /** @type {string} */ name) {
  byId("keep-out-title").textContent = say("Keep %(name)s out?", { name: isolated(name) });
  byId("keep-out-yes").value = id;
  Object.assign(byId("keep-out"), { returnValue: "" }).showModal();
}

/** @param {() => any} current */
export function connectDialogs(current) {
  document.addEventListener("click", (/** @type {any} */ { target }) => {
    if (target.matches("dialog")) return target.close("");
    const name = target.closest("[data-opens]")?.dataset.opens;
    if (name === "last-trick") showLastTrick(current());
    if (name) Object.assign(byId(name), { returnValue: "" }).showModal();
  });
  byId("reactions").addEventListener("close", (/** @type {any} */ { target }) => target.returnValue && act("react", { reaction: target.returnValue }));
  byId("keep-out").addEventListener("close", (/** @type {any} */ { target }) => target.returnValue && act("keep-out", { who: target.returnValue }));
  byId("lock")?.addEventListener("click", () => act("lock"));
  byId("turn-clock")?.addEventListener("change", (/** @type {any} */ { target }) => act("set-clock", { seconds: target.value }));
  byId("step-away")?.addEventListener("click", () => (byId("menu").close(), act("step-away")));
}

function showLastTrick(/** @type {any} */ view) {
  const { plays, top, is_thulla } = view.last_trick;
  const cards = plays.map((/** @type {[number, string]} */ [seat, card], /** @type {number} */ n) => {
    const isThulla = is_thulla && n === plays.length - 1;
    return played(view, seat, card, isThulla ? facts.thulla : seat === top && TOP, { class: [isThulla && "thulla", seat === top && "top"] });
  });
  byId("last-cards").replaceChildren(...cards);
  byId("last-words").textContent = lastTrick(view);
}
