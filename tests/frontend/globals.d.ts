// What templates/base.html loads before any other script.

// Django's JavaScript catalogue.
declare function gettext(message: string): string;
declare function ngettext(singular: string, plural: string, count: number): string;
declare function pgettext(context: string, message: string): string;
declare function npgettext(
  context: string,
  singular: string,
  plural: string,
  count: number,
): string;
declare function interpolate(format: string, values: Record<string, unknown>, named: true): string;

// Only the parts of htmx that the site calls.
declare const htmx: {
  ajax(method: string, address: string, options: Record<string, unknown>): Promise<void>;
};
