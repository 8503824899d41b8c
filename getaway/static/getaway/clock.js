// Tells the site this device's time zone, so that it can give times by the reader's own clock.
// See league/common/local_times/.
(() => {
  const A_YEAR = 365 * 24 * 60 * 60;
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
  document.cookie = `getaway_zone=${zone}; path=/; max-age=${A_YEAR}; samesite=lax`;

  /** @param {Document} page */
  const timesIn = (page) => [...page.querySelectorAll("time[data-reader]")];
  /** @param {Element} time */
  const keyOf = (time) => `${time.getAttribute("datetime")} ${time.getAttribute("data-day")}`;

  // Only the times are replaced, since a reload would lose the page's messages and anything typed.
  async function fetchTimesAgain() {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const corrected = new Map(timesIn(page).map((time) => [keyOf(time), time]));
    for (const time of timesIn(document)) {
      time.replaceWith((corrected.get(keyOf(time)) || time).cloneNode(true));
    }
  }

  // On a first visit, or after a journey, the page was made before the site knew this zone.
  if (timesIn(document).some((time) => time.getAttribute("data-reader") !== zone)) {
    // With no connection they stay as they are, until the next page.
    fetchTimesAgain().catch(() => {});
  }
})();
