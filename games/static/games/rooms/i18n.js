// @ts-check
// Sentences in the reader's language.

/**
 * Translated, with its `%(fields)s` filled in.
 * @param {string} sentence @param {Record<string, any>} values
 */
export const say = (sentence, values = {}) => interpolate(gettext(sentence), values, true);

/** So that a name in the other direction does not turn the sentence round. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;
/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** Those that there are, one after another. @param {...any} items */
export const sentences = (...items) => items.filter(Boolean).join(" ");
/** @param {any[]} items */
export const withCommas = (items) =>
  items.filter(Boolean).join(pgettext("between names in a list", ", "));

/** @param {string[]} names */
export function listed(names) {
  if (names.length < 2) return names.join("");
  const [others, last] = [withCommas(names.slice(0, -1)), names[names.length - 1]];
  return say("%(others)s and %(last)s", { others, last });
}

/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/**
 * Outside English an ordinal is a long word with a gender, and this must fit a seat.
 * @param {number} place
 */
export function ordinal(place) {
  if (!document.documentElement.lang.startsWith("en")) return say("no. %(place)s", { place });
  return place + SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];
}
