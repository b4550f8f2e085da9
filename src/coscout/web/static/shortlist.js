// A note is saved as it is typed, so that leaving the page or saving another loses nothing.

for (const form of document.querySelectorAll("[data-autosave]")) {
  const status = form.querySelector("[role=status]");
  const remove = form.querySelector("[formaction]");
  let waiting;
  let saving = Promise.resolve();

  const save = async () => {
    const body = new URLSearchParams(new FormData(form));
    const sent = await fetch(form.action, { method: "POST", body, keepalive: true, redirect: "manual" }).catch(() => null);
    status.textContent = sent?.type === "opaqueredirect" ? "Saved." : "Not saved. Try the button.";
  };
  const saveNow = () => {
    clearTimeout(waiting);
    saving = saving.then(save);
  };

  form.elements.note.addEventListener("input", () => {
    status.textContent = "";
    clearTimeout(waiting);
    waiting = setTimeout(saveNow, 600);
  });
  form.elements.note.addEventListener("change", saveNow);
  if (form.elements.note.value !== form.elements.note.defaultValue) saveNow(); // typed before this ran
  remove.addEventListener("click", async (event) => {
    event.preventDefault();
    if (form.elements.note.value && !confirm("Remove this person and your note?")) return;
    await saving;
    form.requestSubmit(remove);
  });
}
