// @ts-check

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** What the page was told once: the league's words, and what kind of room this is. */
export const facts = JSON.parse(byId("facts").textContent);

export const isMoving = () => document.documentElement.classList.contains("moving");

const SHAPES = ["svg", "use", "rect", "text"];

/**
 * Children that are strings stay text. Attributes named on… are listeners, and --… are styles.
 * @param {string} tag @param {Record<string, any>} attributes @param {...any} children
 * @returns {any}
 */
export function make(tag, attributes = {}, ...children) {
  const element = SHAPES.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(" ") : value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const icon = (/** @type {string} */ name) => make("svg", { class: "icon", "aria-hidden": "true" }, make("use", { href: `#${name}` }));

const showing = new WeakMap();

/**
 * Only if `about` has changed, so that nothing is replaced under a finger or a screen reader.
 * @param {Element} element @param {any} about @param {() => any[]} build
 */
export function fill(element, about, build) {
  if (showing.get(element) === JSON.stringify(about)) return;
  showing.set(element, JSON.stringify(about));
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...build().filter(Boolean));
  if (focused) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${focused}"]`))?.focus({ preventScroll: true });
}

/** @param {any} person */
export const badge = (person) =>
  make("span", { class: `badge hue-${person.hue}`, "aria-hidden": "true" }, person.is_bot ? icon("icon-bot") : person.initials);
