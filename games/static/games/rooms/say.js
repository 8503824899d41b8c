// @ts-check
// Sentences in the reader's language.

/** Translated, with its `%(fields)s` filled in. @param {string} sentence @param {Record<string, any>} values @returns {string} */
export const say = (sentence, values = {}) => interpolate(gettext(sentence), values, true);

// So that a name in the other direction does not turn the sentence round.
export const isolated = (/** @type {string} */ name) => `\u2068${name}\u2069`;
export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
export const withCommas = (/** @type {any[]} */ items) => items.filter(Boolean).join(pgettext("between names in a list", ", "));

export function listed(/** @type {string[]} */ names) {
  if (names.length < 2) return names.join("");
  return say("%(others)s and %(last)s", { others: withCommas(names.slice(0, -1)), last: names.at(-1) });
}

/** Elsewhere an ordinal is a long word with a gender, and this must fit a seat's badge. */
export function ordinal(/** @type {number} */ place) {
  if (!document.documentElement.lang.startsWith("en")) return say("no. %(place)s", { place });
  return place + ({ one: "st", two: "nd", few: "rd" }[/** @type {string} */ (new Intl.PluralRules("en", { type: "ordinal" }).select(place))] ?? "th");
}
