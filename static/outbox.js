/* Answers wait here, in the browser's storage, until the server has confirmed them.
   Each has its own entry, so tabs never overwrite each other; its key lets the server store it just once. */
"use strict";

class Outbox {
  static BATCH = 50;

  /* `ticketsHeld` gives the tickets of the records that need not be sent again.
     `onChange` gets the state (saved, sending, offline or signedOut) and, after a reply, its content. */
  constructor(deck, ticketsHeld, onChange) {
    Object.assign(this, { deck, ticketsHeld, onChange });
    this.prefix = `quadrel:${deck.dataset.badge}:`;
    this.skew = Number(deck.dataset.now) - Date.now();
    this.own = new Map(); // Stands in when storage is full or forbidden.
    this.sequence = this.failures = 0;
    this.state = "saved";
    // Only Quadrel's own reply counts, not a proxy's or a guest network's page with status 200.
    deck.addEventListener("htmx:beforeSwap", ({ detail }) => {
      this.status = detail.xhr.status;
      if (!detail.xhr.getResponseHeader("HX-Trigger-After-Swap")) detail.shouldSwap = false;
    });
    deck.addEventListener("dealt", ({ detail }) => { this.reply = detail; });
    for (const event of ["online", "focus"]) addEventListener(event, () => this.failures && this.send());
    addEventListener("beforeunload", (event) => this.fragile && this.own.size && event.preventDefault());
  }

  stored(use) {
    try { return use(localStorage); } catch { this.fragile = true; }
  }

  pending() {
    const all = new Map(this.own);
    this.stored((storage) => {
      for (const name of Object.keys(storage)) {
        if (name.startsWith(this.prefix)) all.set(name.slice(this.prefix.length), JSON.parse(storage.getItem(name)));
      }
    });
    return [...all.values()].filter(Boolean).sort((a, b) => a.sequence - b.sequence);
  }

  add(answer) {
    // By the server's clock, so that answers from two computers fall into one order.
    const latest = Math.max(this.sequence, this.pending().at(-1)?.sequence ?? 0);
    answer.sequence = this.sequence = Math.max(Date.now() + this.skew, latest + 1);
    // randomUUID exists only under HTTPS.
    answer.key = [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
    this.own.set(answer.key, answer);
    this.stored((storage) => storage.setItem(this.prefix + answer.key, JSON.stringify(answer)));
    this.onChange(this.failures ? this.state : (this.state = "sending"));
    if (this.failures || this.busy) return;
    // Once the next record is painted, so that sending does not hold it up. A hidden tab paints nothing.
    clearTimeout(this.retry);
    const timer = (this.retry = setTimeout(() => this.send(), 50));
    requestAnimationFrame(() => setTimeout(() => this.retry === timer && this.send()));
  }

  async send() {
    if (this.busy) return;
    this.busy = true;
    this.retry = clearTimeout(this.retry);
    const pending = this.pending();
    const batch = pending.slice(0, Outbox.BATCH);
    if (!this.failures && batch.length) this.onChange((this.state = "sending"));
    this.reply = this.status = null;
    const have = [...this.ticketsHeld(), ...pending.slice(batch.length).map((answer) => answer.ticket)];
    await htmx.ajax("POST", this.deck.dataset.url, {
      source: this.deck,
      target: this.deck,
      swap: "beforeend",
      // From the cookie, because signing in again in another tab replaces the token.
      headers: { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" },
      values: { badge: this.deck.dataset.badge, wording: this.deck.dataset.wording, answers: JSON.stringify(batch), have: have.join(" ") },
    }).catch(() => {});
    this.busy = false;
    if (this.reply) this.confirmed(batch);
    else this.failed();
  }

  confirmed(batch) {
    for (const { key } of batch) {
      this.own.delete(key);
      this.stored((storage) => storage.removeItem(this.prefix + key));
    }
    this.failures = 0;
    const more = this.pending().length > 0;
    this.onChange((this.state = more ? "sending" : "saved"), this.reply);
    if (more) this.send();
  }

  failed() {
    this.onChange((this.state = [401, 403, 404].includes(this.status) ? "signedOut" : "offline"));
    this.retry = setTimeout(() => this.send(), Math.min(250 * 2 ** this.failures++, 3000));
  }
}
