/* Keys for a plain form: each presses the control whose data-key names it. */
"use strict";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector(":popover-open")) return;
  const control = document.querySelector(`[data-key~="${CSS.escape(event.code)}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
});
