// A tap is written to localStorage before it is sent, and leaves only when the server has it.
// Each has its own key, so that two tabs cannot overwrite each other's, and its own id, so that
// sending it twice is harmless.
"use strict";

(() => {
  const PREFIX = "getaway-tap:";
  const DOUBLE_TAP_MS = 1200;
  const RETRY_MS = 2000;
  const PATIENCE_MS = 6000;

  const tray = document.getElementById("outbox");
  const justTapped = new Map(); // table → the id of the button
  let isSending = false;
  let isStuck = false;

  const taps = () =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => JSON.parse(localStorage[key]))
      .sort((first, second) => first.at - second.at);
  const keep = (tap) => localStorage.setItem(PREFIX + tap.fields.id, JSON.stringify(tap));
  const forget = (tap) => localStorage.removeItem(PREFIX + tap.fields.id);

  // crypto.randomUUID is missing over plain HTTP.
  const newId = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  function show() {
    const lines = taps().map((tap) => {
      const line = document.createElement("p");
      const result = `${tap.name} lost at ${tap.tableName.toLowerCase()}`;
      line.className = `notice spread ${tap.refusal ? "error" : "warning"}`;
      line.textContent = tap.refusal
        ? `Not saved: ${result}. ${tap.refusal}`
        : isStuck
          ? `Not saved yet: ${result}. This phone is keeping it, and will send it when it can.`
          : `Saving: ${result}…`;
      // A tap that may have reached the server cannot be taken back from here.
      if (tap.refusal || (isStuck && !tap.mayHaveArrived)) {
        const button = line.appendChild(document.createElement("button"));
        button.textContent = tap.refusal ? "Forget it" : "Undo";
        button.onclick = () => (forget(tap), show());
      }
      return line;
    });
    if (lines.map((line) => line.textContent).join("") !== tray.textContent) tray.replaceChildren(...lines);
  }

  // If this page is the table's, its link is the newest.
  function addressOf(tap) {
    const form = document.querySelector(`[data-report="${tap.table}"]`);
    const page = document.querySelector(`[data-table="${tap.table}"]`);
    return form?.getAttribute("action") ?? page?.dataset.reportUrl ?? tap.url;
  }

  async function send(tap) {
    const url = addressOf(tap);
    if (tap.refusal && url === tap.url) return;
    if (!navigator.onLine) throw new Error("offline");
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), PATIENCE_MS);
    keep({ ...tap, mayHaveArrived: true });
    const token = document.cookie.match(/getaway_csrf=(\w+)/)?.[1] ?? tap.fields.csrfmiddlewaretoken;
    const response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ ...tap.fields, csrfmiddlewaretoken: token }),
      signal: timeout.signal,
    });
    if (response.status === 404) {
      keep({ ...tap, url, refusal: "The table’s link was replaced. Open the new one on this phone to send it." });
    } else if (response.ok || response.status === 400) {
      // Throws if, say, a router answered with its own page; the tap is then kept.
      const { message } = await response.json();
      response.ok ? forget(tap) : keep({ ...tap, url, refusal: message });
      document.getElementById("announcer").textContent = message;
      htmx.trigger(document.body, "refresh");
    } else {
      throw new Error(`status ${response.status}`);
    }
  }

  async function sendAll() {
    if (isSending) return;
    isSending = true;
    try {
      for (const tap of taps()) await send(tap);
      isStuck = false;
    } catch {
      isStuck = true;
    }
    isSending = false;
    show();
  }

  function lockButtons() {
    for (const form of document.querySelectorAll("[data-report]")) {
      for (const button of form.querySelectorAll("button")) {
        button.disabled = justTapped.has(form.dataset.report);
        button.classList.toggle("tapped", justTapped.get(form.dataset.report) === button.id);
      }
    }
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const button = event.submitter;
    const table = form.dataset.report;
    if (!table || !button) return;
    // If storage is blocked this throws, and the form is sent the ordinary way.
    keep({
      fields: { ...Object.fromEntries(new FormData(form)), loser: button.value, id: newId() },
      url: form.getAttribute("action"),
      table,
      tableName: form.dataset.tableName,
      name: button.dataset.name,
      at: Date.now(),
    });
    event.preventDefault();
    justTapped.set(table, button.id);
    lockButtons();
    setTimeout(() => (justTapped.delete(table), lockButtons()), DOUBLE_TAP_MS);
    show();
    sendAll();
  });

  document.addEventListener("htmx:afterSwap", lockButtons);
  addEventListener("online", sendAll);
  setInterval(sendAll, RETRY_MS);
  sendAll();
})();
