// @ts-check
// Replaces one piece of a page with the server's newer one. Each page works without this.
//
// data-preview="ADDRESS"   As its form is filled in, it shows what that address says of the form.
//                          With data-watches="NAME", only that field is watched.
// data-in-place            On a button: only its form is replaced by the answer.
// data-poll="ADDRESS"      It is fetched again from there every few seconds.

const TIMEOUT_MS = 15000;
const TYPING_PAUSE_MS = 250;
const POLL_MS = 2000;

/** The site answered, but not with what was asked for. */
class OtherAnswer extends Error {}

/** @param {string} address @param {RequestInit} options */
async function fetchText(address, options) {
  const response = await fetch(address, options);
  // A redirect leads to another page, such as the one for logging in.
  if (!response.ok || response.redirected) throw new OtherAnswer(`status ${response.status}`);
  return response.text();
}

/** @param {HTMLFormElement} form @param {Record<string, string>} more */
function posting(form, more) {
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  return { method: "POST", body };
}

/**
 * Replaces the element that has this id. Anything in it with `data-keep` stays as it is, and an
 * empty answer changes nothing. It throws if the site cannot be reached, or refuses.
 * @param {string} id @param {string} address @param {RequestInit} options
 */
export async function replace(id, address, options = {}, focused = document.activeElement) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const text = await fetchText(address, { ...options, signal: timeout.signal });
  if (!text) return;
  const piece = new DOMParser().parseFromString(text, "text/html").getElementById(id);
  if (!piece) throw new OtherAnswer("not this page");
  if (document.activeElement !== document.body) focused = document.activeElement;
  for (const kept of piece.querySelectorAll("[data-keep]")) {
    kept.replaceWith(document.getElementById(kept.id) ?? kept);
  }
  document.getElementById(id)?.replaceWith(piece);
  if (focused?.id) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("fragment:replaced"));
}

/** @type {WeakMap<Element, AbortController>} */
const latestPreview = new WeakMap();

/** @param {HTMLElement} preview @param {HTMLFormElement} form */
async function showPreview(preview, form) {
  // An answer about what was typed earlier must not arrive after this one.
  latestPreview.get(preview)?.abort();
  const controller = new AbortController();
  latestPreview.set(preview, controller);
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
  // The header, which is the usual one for a piece of a page, stops a view from saving the form.
  const headers = { "HX-Request": "true" };
  const request = { ...posting(form, { field: preview.dataset.watches ?? "" }), headers };
  // It has no time limit, because nothing waits for it and the next edit cancels it.
  const { signal } = controller;
  preview.innerHTML = await fetchText(preview.dataset.preview ?? "", { ...request, signal });
}

document.addEventListener("input", (/** @type {any} */ { target }) => {
  for (const preview of target.form?.querySelectorAll("[data-preview]") ?? []) {
    const isWatched = (preview.dataset.watches ?? target.name) === target.name;
    if (isWatched) showPreview(preview, target.form).catch(() => {});
  }
});

document.addEventListener("click", async (/** @type {any} */ event) => {
  const button = event.target.closest("button[data-in-place]");
  if (!button) return;
  event.preventDefault();
  const { form } = button;
  const request = posting(form, { [button.name]: button.value });
  // A press before the answer would be sent without this one.
  const buttons = form.querySelectorAll("button");
  for (const each of buttons) each.disabled = true;
  const error = await replace(form.id, form.getAttribute("action"), request, button).catch(
    (reason) => reason,
  );
  for (const each of buttons) each.disabled = false;
  /** @type {HTMLElement} */ (document.getElementById("offline")).hidden = !error;
  if (error instanceof OtherAnswer) {
    // Sent the ordinary way, it shows what the site has to say.
    button.removeAttribute("data-in-place");
    button.click();
  }
});

async function poll() {
  /** @type {HTMLElement | null} */
  const polled = document.querySelector("[data-poll]");
  if (!polled) return;
  await replace(polled.id, polled.dataset.poll ?? "").catch(() => {});
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);
