/* The judging page: keys, and turning to the next record without waiting. The server decides everything else. */
"use strict";

(() => {
  const IDLE_AFTER = 120_000; // Longer than this without any input is a break, not reading.
  const KEPT_FOR_BACK = 30;

  const byId = (id) => document.getElementById(id);
  const [deck, form, back, status, notePanel] = ["deck", "answer", "back", "status", "note"].map(byId);
  const note = form.elements.note;
  const taskOf = (ticket) => Number(ticket.split(".")[0]);
  const answered = []; // Cards behind the assessor, oldest first.
  const ahead = () => [...deck.children].filter((card) => !answered.includes(card));
  let current = deck.firstElementChild;
  let topic = current?.dataset.topic;
  let earlier = back.getAttribute("href"); // Where Back leads beyond what this page has shown.
  let exhausted = !current;
  let askAgain;
  let spent = 0;
  let since = performance.now();

  function tick() {
    const now = performance.now();
    if (since !== null) spent += Math.min(now - since, IDLE_AFTER);
    since = document.hidden ? null : now;
  }

  function show(card) {
    const readTo = current?.querySelector(".topic").scrollTop;
    if (current) current.hidden = true;
    current = card ?? null;
    byId("finished").hidden = Boolean(card) || !exhausted;
    byId("waiting").hidden = Boolean(card) || exhausted;
    for (const group of form.querySelectorAll("fieldset")) group.disabled = !card;
    for (const button of form.elements.grade) button.ariaPressed = button.value === card?.dataset.grade;
    if (answered.length) back.href = earlier ?? "#";
    if (note.value || card?.dataset.note) note.value = card?.dataset.note ?? "";
    byId("note-button").classList.toggle("filled", Boolean(note.value));
    tick();
    spent = 0;
    if (!card) return;
    const changed = topic !== undefined && card.dataset.topic !== topic;
    card.classList.toggle("new-topic", changed);
    card.hidden = false;
    if (readTo && !changed) card.querySelector(".topic").scrollTop = readTo;
    topic = byId("hand-back").elements.topic.value = card.dataset.topic;
    form.elements.ticket.value = card.dataset.ticket;
    if (changed) byId("announcement").textContent = `${card.querySelector(".changed").textContent}: ${card.querySelector(".query").textContent}`;
    focusRecord();
  }

  // There, Space and the arrows scroll the record, and cannot press the last button again.
  const focusRecord = () => current?.querySelector("article").focus({ preventScroll: true });

  function advance() {
    const position = answered.indexOf(current);
    if (position < 0) answered.push(current);
    const next = position < 0 ? undefined : answered[position + 1];
    if (answered.length > KEPT_FOR_BACK) {
      const oldest = answered.shift();
      earlier = `?task=${taskOf(oldest.dataset.ticket)}`;
      oldest.remove();
    }
    show(next ?? ahead()[0]);
  }

  // A topic was edited, so the server has sent the whole hand anew, after the old cards.
  function takeNewWording(wording) {
    deck.dataset.wording = wording;
    const newest = new Map(ahead().map((card) => [taskOf(card.dataset.ticket), card]));
    for (const card of ahead()) {
      const fresh = newest.get(taskOf(card.dataset.ticket));
      if (fresh === card) continue;
      if (card === current && fresh.dataset.ticket === card.dataset.ticket) continue;
      if (card === current) {
        fresh.dataset.note = note.value;
        topic = null; // Frames the topic, as when it changes.
        show(fresh);
      }
      card.remove();
    }
  }

  function changed(state, reply) {
    if (reply) {
      // What has left the hand was judged in another tab, or went to a colleague.
      const unsent = outbox.pending().map((answer) => taskOf(answer.ticket));
      const seen = new Set(unsent);
      if (reply.wording !== deck.dataset.wording) takeNewWording(reply.wording);
      for (const card of ahead()) {
        const task = taskOf(card.dataset.ticket);
        if (card !== current && (seen.has(task) || !reply.hand.includes(task))) card.remove();
        seen.add(task);
      }
      exhausted = !reply.hand.length && !unsent.length;
      if (!current) show(ahead()[0]);
      // A budget's next round is being chosen, or waits for a colleague.
      clearTimeout(askAgain);
      if (exhausted && reply.more) askAgain = setTimeout(() => outbox.send(), 3000);
      if (reply.refused.length) {
        byId("refusal").textContent = `${status.dataset.refused}: ${reply.refused.join(" ")}`;
        byId("refusal").hidden = false;
        state = "refused";
      }
    }
    const unsent = ["offline", "signedOut"].includes(state) ? ` (${outbox.pending().length})` : "";
    status.dataset.state = state;
    byId("state").textContent = byId("last").textContent || unsent ? status.dataset[state] + unsent : "";
    byId("signed-out").hidden = state !== "signedOut";
  }

  const outbox = new Outbox(deck, () => ahead().map((card) => card.dataset.ticket), changed);

  function answer(button, stay = false) {
    const card = current;
    // On a record that has its grade or flag, Skip only turns the page.
    if (button.name === "skip" && (card.dataset.grade || card.dataset.flag)) return advance();
    tick();
    const given = { ticket: card.dataset.ticket, [button.name]: button.value, note: note.value, seconds: spent / 1000 };
    if (button.name === "flag") given.language = card.dataset.language = stay ? card.dataset.language : form.elements.language.value;
    if (button.name === "flag") form.elements.language.value = "";
    card.dataset.grade = button.name === "grade" ? button.value : "";
    card.dataset.flag = button.name === "flag" ? button.value : "";
    card.dataset.note = note.value;
    card.querySelector(".earlier")?.remove();
    byId("last").textContent = button.dataset.label;
    byId("refusal").hidden = true;
    exhausted = false;
    outbox.add(given);
    if (!stay) advance();
  }

  const buttonFor = ({ grade, flag, skip }) =>
    form.querySelector(`[name=grade][value="${grade}"], [name=flag][value="${flag}"], [name=skip][value="${skip}"]`);
  const openPanel = () => document.querySelector(":popover-open");

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!current) return;
    current.dataset.note = note.value;
    openPanel()?.hidePopover();
    answer(event.submitter);
  });
  // The second click of a double click would grade a record that nobody has read.
  form.addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest("button[name]")) return;
    event.preventDefault();
    focusRecord();
  });

  notePanel.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "closed" || !current || note.value === (current.dataset.note ?? "")) return;
    current.dataset.note = note.value;
    byId("note-button").classList.toggle("filled", Boolean(note.value));
    const given = buttonFor(current.dataset);
    if (given) answer(given, true); // No further answer is coming that could carry the note.
  });

  back.addEventListener("click", (event) => {
    const position = answered.includes(current) ? answered.indexOf(current) : answered.length;
    if (position > 0) show(answered[position - 1]);
    if (position > 0 || !earlier || outbox.failures) event.preventDefault();
  });

  function setMarks(on) {
    document.body.classList.toggle("no-marks", !on);
    byId("marks").ariaPressed = on;
    outbox.stored((storage) => storage.setItem("quadrel-marks", on ? "on" : "off"));
  }
  byId("marks").addEventListener("click", () => setMarks(byId("marks").ariaPressed !== "true"));

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target === note && event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      return notePanel.hidePopover();
    }
    if (event.target.matches("textarea, select") && event.target.checkVisibility()) return;
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    // By position, since the digits of an AZERTY keyboard need Shift.
    const control = document.querySelector(`[data-key~="${event.key === "?" ? "KeyH" : CSS.escape(event.code)}"]`);
    if (!control) return;
    event.preventDefault();
    // While a panel hides the record, keys only open and close panels.
    if (!event.repeat && (!openPanel() || control.popoverTargetElement)) control.click();
  });
  for (const event of ["keydown", "pointermove", "pointerdown", "scroll", "visibilitychange"]) {
    document.addEventListener(event, tick, { capture: true, passive: true });
  }
  // Keys pressed in another tab do not reach this one, so catch up on coming back.
  document.addEventListener("visibilitychange", () => document.hidden || outbox.send());

  document.documentElement.classList.add("scripted");
  setMarks(outbox.stored((storage) => storage.getItem("quadrel-marks")) !== "off");

  // After a reload, the server deals again what it has not heard about yet.
  const unsent = outbox.pending();
  for (const given of unsent) {
    const card = [...deck.children].find((card) => taskOf(card.dataset.ticket) === taskOf(given.ticket));
    if (card) Object.assign(card.dataset, { grade: given.grade ?? "", flag: given.flag ?? "", language: given.language ?? "", note: given.note });
    if (card && !answered.includes(card) && !("revisit" in card.dataset)) answered.push(card);
    byId("last").textContent = buttonFor(given)?.dataset.label ?? "";
  }
  const startsTopic = current?.classList.contains("new-topic");
  show(ahead()[0]);
  if (startsTopic) current?.classList.add("new-topic");
  if (location.search) history.replaceState(null, "", location.pathname);
  if (unsent.length || !current) outbox.send();
})();
