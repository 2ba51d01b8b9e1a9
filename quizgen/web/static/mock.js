// A mock's live timer, and saving as you go. The server keeps the time, and every page works without this.
"use strict";

{
  const form = document.querySelector("form.mock");
  const status = document.querySelector(".saving");
  let [saving, waiting, unsaved] = [null, null, false];

  // One request at a time, so that an older answer cannot arrive after a newer one.
  const save = () => {
    clearTimeout(waiting);
    if (saving || !unsaved) return saving;
    unsaved = false;
    const body = new URLSearchParams(new FormData(form));
    body.set("action", "save");
    saving = fetch(form.getAttribute("action"), { method: "POST", body, keepalive: true })
      .then((response) => response.status, () => 0)
      .then((code) => {
        saving = null;
        if (code === 409) return location.assign(form.getAttribute("action"));
        if (code === 204) form.elements.had.value = "1";
        if (unsaved) return save();
        status.textContent = code === 204 ? status.dataset.saved : status.dataset.unsaved;
        // The server may be restarting.
        if (!code || code >= 500) [unsaved, waiting] = [true, setTimeout(save, 3000)];
      });
    return saving;
  };

  if (status) {
    form.addEventListener("input", (event) => {
      [unsaved, status.textContent] = [true, ""];
      clearTimeout(waiting);
      waiting = setTimeout(save, event.target.type.startsWith("text") ? 500 : 0);
    });
    addEventListener("pagehide", save);
    // A button sends the answer itself, once any save that is on its way has arrived.
    document.addEventListener("submit", async (event) => {
      if (event.target !== form) return;
      clearTimeout(waiting);
      unsaved = false;
      if (!saving) return;
      event.preventDefault();
      event.stopPropagation();
      await saving;
      setTimeout(() => form.requestSubmit(event.submitter));
    }, true);
  }

  const timer = document.querySelector(".timer");
  if (timer) {
    const end = Date.now() + 1000 * timer.dataset.seconds;
    const [digits, warning] = [timer.querySelector("bdi, [dir=ltr]"), document.querySelector("[data-last-minute]")];
    const two = (number) => String(number).padStart(2, "0");
    const ticking = setInterval(() => {
      const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
      const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
      digits.textContent = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(left % 60)}`;
      timer.classList.toggle("short", left < 60);
      if (left < 60 && !warning.textContent) warning.textContent = warning.dataset.lastMinute;
      if (left <= 2) save();
      if (left) return;
      clearInterval(ticking);
      location.assign(timer.dataset.end);
    }, 250);
  }
}
