// @ts-check

import "../../getaway/dialog.js";

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** What comes with the page and never changes: the league's words, and the kind of room. */
export const config = JSON.parse(byId("config").textContent);

export const isAnimated = () => document.documentElement.classList.contains("moving");

const SVG_TAGS = ["svg", "use"];

/**
 * Children that are strings stay text. Attributes named on… are listeners, and --… are styles.
 * @param {string} tag @param {Record<string, any>} attributes @param {...any} children
 * @returns {any}
 */
export function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** @param {string} name */
export const icon = (name) =>
  make("svg", { class: "icon", "aria-hidden": "true" }, make("use", { href: `#${name}` }));

const showing = new WeakMap();

/**
 * Rebuilds its children only if `state` has changed, so that nothing is replaced under a finger
 * or a screen reader.
 * @param {Element} element @param {any} state @param {() => any[]} build
 */
export function fill(element, state, build) {
  if (showing.get(element) === JSON.stringify([state])) return;
  showing.set(element, JSON.stringify([state]));
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  element.replaceChildren(...build().filter(Boolean));
  /** @type {HTMLElement | null} */
  const successor = key ? element.querySelector(`[data-key="${key}"]`) : null;
  successor?.focus({ preventScroll: true });
}

/**
 * Hands lengths to the stylesheet, as `--name`.
 * @param {HTMLElement} element @param {Record<string, number>} lengths In pixels.
 */
export function setLengths(element, lengths) {
  for (const [name, length] of Object.entries(lengths)) {
    element.style.setProperty(`--${name}`, `${length.toFixed(1)}px`);
  }
}

/** A picture covers the initials, which show if it may not be seen. @param {any} person */
export const badge = (person) =>
  make(
    "span",
    { class: `badge hue-${person.hue}`, "aria-hidden": "true" },
    person.is_bot && !person.picture ? icon("icon-bot") : person.initials,
    person.picture && make("img", { src: person.picture, alt: "", draggable: "false" }),
  );
