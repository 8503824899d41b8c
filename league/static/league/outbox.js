// A tap is written to localStorage before it is sent, and leaves only when the server has it.
// Each has its own key, so that two tabs cannot overwrite each other's, and its own id, so that
// sending it twice is harmless.
"use strict";

(() => {
  const PREFIX = "getaway-tap:";
  const DOUBLE_TAP_MS = 1500;
  const SLIP_MS = 10000; // as A_SLIP, in league/results/overlaps.py
  const LAST_TAP = "getaway-last-tap";
  const SETTLE_MS = 700;
  const RETRY_MS = 2000;
  const PATIENCE_MS = 6000;
  const NEWS_MS = 4000;

  const tray = document.getElementById("outbox");
  let isSending = false;
  let isStuck = false;
  let siteFault = null;
  let news = null;
  let undone = null;
  let doubted = null;

  const taps = () =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => JSON.parse(localStorage[key]))
      .sort((first, second) => first.at - second.at);
  const keep = (tap) => localStorage.setItem(PREFIX + tap.fields.id, JSON.stringify(tap));
  const forget = (tap) => localStorage.removeItem(PREFIX + tap.fields.id);
  const isAsKept = (tap) => localStorage[PREFIX + tap.fields.id] === JSON.stringify(tap);

  // crypto.randomUUID is missing over plain HTTP.
  const newId = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  // As <bdi> does, so that a name in the other direction does not drag its neighbours along.
  const isolated = (text) => (document.dir === "rtl" ? `\u2068${text}\u2069` : text);
  const filled = (sentence, values) =>
    interpolate(sentence, Object.fromEntries(Object.entries(values).map(([field, value]) => [field, isolated(value)])), true);

  function notice(kind, text, buttons = {}) {
    const line = document.createElement("p");
    line.className = `notice ${kind}`;
    line.appendChild(document.createElement("span")).textContent = text;
    for (const [label, action] of Object.entries(buttons)) {
      const button = line.appendChild(document.createElement("button"));
      button.textContent = label;
      button.onclick = () => (action(), show());
    }
    return line;
  }

  // One short notice, however many taps wait: more would cover the buttons.
  function currentNotice() {
    if (doubted) {
      const { tap, earlier } = doubted;
      const answers = { [gettext("No, a slip")]: () => (doubted = null), [gettext("Yes, count it")]: () => accept(tap) };
      const question = gettext("You tapped %(earlier)s a moment ago. Has %(name)s lost another deal already?");
      return notice("warning question", filled(question, { earlier: earlier.name, name: tap.name }), answers);
    }
    const unsaved = taps().filter((tap) => !tap.fields.withdrawn || tap.refusal);
    const refused = unsaved.find((tap) => tap.refusal);
    if (refused) {
      const what = refused.fields.withdrawn ? gettext("Not undone: %(name)s lost. %(reason)s") : gettext("Not saved: %(name)s lost. %(reason)s");
      return notice("error", filled(what, { name: refused.name, reason: refused.refusal }), { [gettext("Forget it")]: () => forget(refused) });
    }
    // This stands in for the next Undo button for a moment, so that a double tap undoes one deal.
    if (undone) return notice("", filled(gettext("Undone: %(name)s’s loss is taken back."), { name: undone.name }));
    const last = unsaved.at(-1);
    if (!last) return news && notice(news.isCounted ? "success" : "warning", news.message);
    if (!isStuck) return notice("", filled(gettext("Saving: %(name)s lost…"), { name: last.name }));
    const others = unsaved.length - 1;
    const [one, several] = siteFault
      ? [
          gettext("Not saved yet: %(name)s lost. Kept on this phone. %(reason)s"),
          gettext("Not saved yet: %(name)s lost, and %(others)s before that. Kept on this phone. %(reason)s"),
        ]
      : [
          gettext("Not saved yet: %(name)s lost. Kept on this phone until it connects."),
          gettext("Not saved yet: %(name)s lost, and %(others)s before that. Kept on this phone until it connects."),
        ];
    // The tap may have arrived though its answer did not, so an undo is sent too.
    const undo = () => {
      keep({ ...last, fields: { ...last.fields, withdrawn: "on" } });
      undone = last;
      localStorage.removeItem(LAST_TAP);
      setTimeout(() => ((undone = null), show()), DOUBLE_TAP_MS);
    };
    return notice("warning", filled(others ? several : one, { name: last.name, others, reason: siteFault }), { [gettext("Undo")]: undo });
  }

  function show() {
    const line = currentNotice();
    if ((line?.textContent ?? "") !== tray.textContent) tray.replaceChildren(...(line ? [line] : []));
  }

  // If this page is the table's, its link is the newest.
  const addressOf = (tap) => document.querySelector(`[data-table="${tap.table}"]`)?.dataset.reportUrl ?? tap.url;

  async function send(tap) {
    const url = addressOf(tap);
    if (tap.refusal && url === tap.url) return;
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), PATIENCE_MS);
    const token = document.cookie.match(/getaway_csrf=(\w+)/)?.[1] ?? tap.fields.csrfmiddlewaretoken;
    const response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ ...tap.fields, csrfmiddlewaretoken: token }),
      signal: timeout.signal,
    });
    if (response.status === 503) throw Object.assign(new Error("status 503"), { reason: (await response.json()).message });
    if (!response.ok && ![400, 404].includes(response.status)) throw new Error(`status ${response.status}`);
    // This throws if, say, a router answered with its own page; the tap is then kept.
    const answer = response.status === 404 ? { message: gettext("The table’s link was replaced. Open the new one.") } : await response.json();
    if (!isAsKept(tap)) return; // undone meanwhile, or sent by another tab
    if (!response.ok) return keep({ ...tap, url, refusal: answer.message });
    forget(tap);
    news = { message: answer.message, isCounted: ["counted", "same"].includes(answer.status) };
    const told = news;
    setTimeout(() => news === told && ((news = null), show()), NEWS_MS);
    document.dispatchEvent(new Event("live:changed"));
  }

  async function sendAll() {
    if (isSending) return;
    isSending = true;
    try {
      for (const tap of taps()) await send(tap);
      isStuck = false;
    } catch ({ reason }) {
      isStuck = true;
      siteFault = reason;
    }
    isSending = false;
    show();
  }

  // Buttons rest after a tap, and after they appear or move, so that a finger already on its way
  // down records nothing.
  const pads = new Map(); // table → { layout, until, tapped }

  function restButtons() {
    const forms = [...document.querySelectorAll("[data-report]")];
    for (const [table, pad] of pads) if (!forms.some((form) => form.dataset.report === table)) pad.layout = null;
    for (const form of forms) {
      const pad = pads.get(form.dataset.report) ?? { until: 0 };
      const layout = `${form.offsetTop} ${form.elements.players.value}`;
      if (layout !== pad.layout) rest(form, SETTLE_MS, { layout });
      const { until, tapped } = pads.get(form.dataset.report);
      for (const button of form.querySelectorAll("button")) {
        button.disabled = performance.now() < until;
        button.classList.toggle("tapped", button.disabled && button.id === tapped);
      }
    }
  }

  function rest(form, duration, details) {
    const pad = pads.get(form.dataset.report) ?? { until: 0 };
    const isResting = performance.now() < pad.until;
    const until = Math.max(pad.until, performance.now() + duration);
    pads.set(form.dataset.report, { ...pad, tapped: isResting ? pad.tapped : null, ...details, until });
    setTimeout(restButtons, duration + 20);
  }

  function accept(tap) {
    keep(tap);
    localStorage.setItem(LAST_TAP, JSON.stringify({ table: tap.table, name: tap.name, at: Date.now() }));
    doubted = null;
    sendAll();
  }

  // No deal is this short, so the second tap is asked about.
  function momentsBefore(tap) {
    const earlier = JSON.parse(localStorage.getItem(LAST_TAP));
    return earlier?.table === tap.table && Math.abs(tap.at - earlier.at) < SLIP_MS && earlier;
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const button = event.submitter;
    if ("undo" in form.dataset) localStorage.removeItem(LAST_TAP);
    if (!form.dataset.report || !button) return;
    const tap = {
      fields: { ...Object.fromEntries(new FormData(form)), loser: button.value, id: newId() },
      url: form.getAttribute("action"),
      table: form.dataset.report,
      name: button.dataset.name,
      at: Date.now(),
    };
    // If storage is blocked this throws, and the form is sent the ordinary way.
    const earlier = momentsBefore(tap);
    if (earlier) doubted = { tap, earlier };
    else accept(tap);
    event.preventDefault();
    rest(form, DOUBLE_TAP_MS, { tapped: earlier ? null : button.id });
    restButtons();
    show();
  });

  document.addEventListener("live:swapped", restButtons);
  addEventListener("online", sendAll);
  setInterval(sendAll, RETRY_MS);
  restButtons();
  sendAll();
})();
