// Who is at the table, how often each has lost, and what can be done about a seat.

import { badge, byId, config, fill, make } from "./dom.js";
import { isolated, say, withCommas } from "./i18n.js";
import { act, roomUrl } from "./server.js";
import { leagueStatus } from "./words.js";

/**
 * The parts of the table that are shown here. See `participants_json.py`.
 * @typedef {object} View
 * @property {Record<number, any>} people By id.
 * @property {number | null} me
 * @property {number[]} seated
 * @property {number[]} lineup
 * @property {number} deal
 * @property {number} min_seats
 * @property {number} most_seats
 * @property {boolean} isPlaying
 * @property {boolean} isSeated
 * @property {boolean} is_locked
 * @property {boolean} may_lock
 * @property {boolean} may_shuffle
 * @property {boolean} may_rename
 * @property {number[]} may_keep_out
 * @property {number[]} may_ask_for
 * @property {{who: number, number: number}[]} seat_requests
 * @property {{who: number, by: number | null}[]} moved_seats
 */

const dialog = byId("about-a-person");

export function showParticipants(/** @type {View} */ view) {
  const rights = [view.may_lock, view.may_shuffle, view.may_keep_out, view.may_ask_for];
  const shown = [
    view.people,
    view.seated,
    view.isPlaying,
    view.is_locked,
    leagueStatus(view),
    rights,
  ];
  for (const place of document.querySelectorAll("[data-participants]")) {
    fill(place, shown, () => participantList(view));
  }
  fill(byId("seat-requests"), [view.seat_requests, view.moved_seats], () => [
    ...view.seat_requests.map((request) => question(view, request)),
    ...view.moved_seats.map((moved) => make("p", { class: "notice" }, aboutAMove(view, moved))),
  ]);
}

/** @param {string} key @param {string} label @param {() => unknown} onclick */
const button = (key, label, onclick, attributes = {}) =>
  make("button", { "data-key": key, onclick, ...attributes }, label);

function participantList(/** @type {View} */ view) {
  const isWorthListing = (/** @type {number} */ id) =>
    !view.seated.includes(id) && (view.people[id].losses || view.may_keep_out.includes(id));
  const gone = Object.keys(view.people).map(Number).filter(isWorthListing);
  const rows = [...view.seated, ...gone].map((id) => row(view, id));
  const locked = config.league
    ? gettext("This table is locked. Only the league’s players can join or watch.")
    : gettext("This table is locked. Nobody new can join or watch.");
  return [
    view.deal > 0 && leagueStatus(view) && make("p", { class: "counts" }, leagueStatus(view)),
    make("ul", { class: "rows participants", "aria-label": gettext("Losses so far") }, rows),
    view.is_locked && make("p", { class: "counts" }, locked),
    view.isSeated && make("p", { class: "actions" }, tableButtons(view)),
  ];
}

function tableButtons(/** @type {View} */ view) {
  const size = view.seated.length;
  const hasFiller = view.seated.some((id) => view.people[id].is_filler);
  return [
    view.is_locked &&
      view.may_lock &&
      button("unlock", gettext("Unlock the table"), () => act("unlock")),
    size < view.most_seats &&
      button("add", gettext("Add a bot"), () => act("resize", { seats: size + 1 })),
    hasFiller &&
      size > view.min_seats &&
      button("remove", gettext("Remove a bot"), () => act("resize", { seats: size - 1 })),
    view.may_shuffle && button("shuffle", gettext("Shuffle the seats"), () => act("shuffle")),
  ];
}

/** @param {View} view @param {number} id */
function row(view, id) {
  const person = view.people[id];
  const note = withCommas([
    id === view.me && gettext("you"),
    person.is_bot && gettext("bot"),
    person.is_visitor && gettext("visitor"),
    !view.seated.includes(id) && gettext("has left"),
  ]);
  const controls = controlsFor(view, id);
  // A phone has room for only one beside the name.
  const areBelow = controls.length > 1;
  const name = make("span", {}, make("bdi", {}, person.name), note && make("small", {}, note));
  const losses = view.deal > 0 && make("b", {}, say("lost %(losses)s", person));
  return make(
    "li",
    {},
    make("div", {}, badge(person), name, !areBelow && controls, losses),
    areBelow && make("div", { class: "buttons" }, controls),
  );
}

/** @param {View} view @param {number} id */
function controlsFor(view, id) {
  const person = view.people[id];
  const isSeated = view.seated.includes(id);
  const holdsCards = view.isPlaying && view.lineup.includes(id);
  const offers = {
    "go-on-without":
      view.isSeated && isSeated && id !== view.me && !person.is_bot && !view.isPlaying,
    "keep-out": view.may_keep_out.includes(id),
  };
  const named = (/** @type {string} */ label) => ({
    "aria-label": `${label}: ${isolated(person.name)}`,
  });
  /** @param {string} path @param {string} label */
  const link = (path, label) =>
    make("a", { class: "button", href: roomUrl + path, ...named(label) }, label);
  /** @param {string} key @param {string} label @param {() => unknown} onclick */
  const control = (key, label, onclick) => button(`${key}-${id}`, label, onclick, named(label));
  return [
    config.may_vouch &&
      person.is_visitor &&
      isSeated &&
      !holdsCards &&
      control("vouch", gettext("Add to the league"), () => act("vouch", { who: id })),
    id === view.me && view.may_rename && link("name/", gettext("Correct my name")),
    view.may_ask_for.includes(id) && link(`seats/${id}/`, gettext("This is me")),
    Object.values(offers).includes(true) &&
      control("more", gettext("More"), () => openDialog(id, person.name, offers)),
  ].filter(Boolean);
}

/** @param {number} id @param {string} name @param {Record<string, boolean>} offers */
function openDialog(id, name, offers) {
  byId("about-a-person-title").textContent = say("What should happen to %(name)s’s seat?", {
    name: isolated(name),
  });
  for (const [action, isOffered] of Object.entries(offers)) {
    byId(`offer-${action}`).hidden = !isOffered;
  }
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && act(dialog.returnValue, { who: id });
  dialog.showModal();
}

/** @param {View} view @param {View["seat_requests"][number]} request */
function question(view, { who, number }) {
  const values = { name: isolated(view.people[who].name), number };
  const [heading, advice] =
    who === view.me
      ? [
          gettext("Another phone asks for your seat and your cards."),
          say("Say yes only if it is your own phone, and it shows the number %(number)s.", values),
        ]
      : [
          say("Another phone asks for %(name)s’s seat and cards.", values),
          say("Say yes only if %(name)s sees the number %(number)s on that phone.", values),
        ];
  /** @param {"yes" | "no"} answer @param {string} label */
  const choice = (answer, label) =>
    button(`${answer}-${number}`, label, () => act("answer-seat-request", { number, answer }));
  return make(
    "div",
    { class: "notice warning stack claim" },
    make("p", {}, make("strong", {}, heading), " ", advice),
    make(
      "p",
      { class: "actions shared" },
      choice("yes", gettext("Yes, let it in")),
      choice("no", gettext("No, keep it out")),
    ),
  );
}

/** @param {View} view @param {View["moved_seats"][number]} moved */
function aboutAMove(view, { who, by }) {
  const name = isolated(view.people[who].name);
  if (by === null || by === who) return say("%(name)s’s seat is now on another phone.", { name });
  const other = isolated(view.people[by].name);
  return say("%(name)s’s seat is now on another phone. %(other)s said yes.", { name, other });
}
