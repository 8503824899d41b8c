// @ts-check
// What people say at the table, to everyone or to one seat.

import { badge, byId, fill, isAnimated, make } from "./dom.js";
import { bubble } from "./effects.js";
import { isolated, say } from "./i18n.js";
import { act } from "./server.js";

const THROW_MS = 2200;

/** @typedef {{who: number, to: number | null, at: number, face: string, words: string}} Reaction */

const dialog = byId("reactions");
const form = dialog.querySelector("form");
const shown = new Set();

/** @param {any} view @returns {string} Those that are new, for a screen reader. */
export function showReactions(view) {
  // The list keeps still while someone is choosing from it.
  if (!dialog.open) listListeners(view);
  /** @type {Reaction[]} */
  const reactions = view.reactions;
  const fresh = reactions.filter(({ who, at }) => !shown.has(`${who} ${at}`));
  for (const reaction of fresh) {
    shown.add(`${reaction.who} ${reaction.at}`);
    show(view, reaction);
  }
  return fresh.map((reaction) => inWords(view, reaction)).join(" ");
}

/** @param {any} view */
function listListeners(view) {
  const others = [...new Set([...view.lineup, ...view.seated])].filter((id) => id !== view.me);
  const people = others.map((id) => [id, view.people[id]]);
  fill(byId("listeners"), people, () => [
    choice("", gettext("Everyone")),
    ...people.map(([id, person]) => choice(id, badge(person), make("bdi", {}, person.name))),
  ]);
}

/** @param {number | ""} id @param {...any} label */
function choice(id, ...label) {
  return make("label", {}, make("input", { type: "radio", name: "who", value: id, checked: !id }), ...label);
}

/** @param {any} view @param {Reaction} reaction */
function show(view, reaction) {
  const seat = view.players.findIndex((/** @type {any} */ each) => each.id === reaction.who);
  const listener = view.people[reaction.to ?? ""];
  const said = [
    make("bdi", {}, `${reaction.face} ${reaction.words}`),
    listener && make("small", {}, say("To %(name)s", { name: isolated(listener.name) })),
  ];
  // One who waits for the next deal has no seat on the felt to speak from.
  bubble(Math.max(seat, 0), seat < 0 ? inWords(view, reaction) : said, "said");
  if (isAnimated()) throwFace(reaction);
}

/** @param {any} view @param {Reaction} reaction */
function inWords(view, { who, to, words }) {
  const listener = view.people[to ?? ""];
  const parts = { speaker: isolated(view.people[who].name), words: isolated(words) };
  if (!listener) return `${parts.speaker}: ${parts.words}`;
  return say("%(speaker)s to %(name)s: %(words)s", { ...parts, name: isolated(listener.name) });
}

/** @param {Reaction} reaction */
function throwFace({ who, to, face }) {
  const [start, end] = [who, to].map(placeOf);
  if (!start || !end) return;
  const element = make("span", { class: "thrown-face", "aria-hidden": "true" }, face);
  document.body.append(element);
  const flight = [
    { transform: `${start} scale(0.5)`, easing: "ease-out" },
    { transform: `${end} scale(1.4)`, offset: 0.22 },
    { transform: end, offset: 0.3 },
    { transform: end, opacity: 1, offset: 0.85 },
    { transform: end, opacity: 0 },
  ];
  element.animate(flight, THROW_MS).onfinish = () => element.remove();
}

/** @param {number | null} id @returns {string | undefined} A transform to the middle of their picture. */
function placeOf(id) {
  const box = document.querySelector(`.seat[data-who="${id}"] .badge`)?.getBoundingClientRect();
  return box && `translate(${box.left + box.width / 2}px, ${box.top + box.height / 2}px)`;
}

// Pressing someone's seat is a quick way to choose them.
byId("seats").addEventListener("click", (/** @type {any} */ { target }) => {
  const listener = form.querySelector(`input[value="${target.closest(".seat")?.dataset.who}"]`);
  const opener = byId("show-reactions");
  if (!listener || !opener || opener.hidden) return;
  opener.click();
  listener.checked = true;
  listener.focus();
});

dialog.addEventListener("close", () => {
  if (dialog.returnValue) act("react", { reaction: dialog.returnValue, who: form.elements.who.value });
  form.reset();
});
