// Copying a draft letter, and keeping its mail link the same as its text.

document.addEventListener("input", ({ target }) => {
  const letter = target.closest(".letter");
  if (!letter) return;
  const [subject, body] = [letter.dataset.subject, target.value.replaceAll("\n", "\r\n")].map(encodeURIComponent);
  letter.querySelector("a").href = `mailto:?subject=${subject}&body=${body}`;
  letter.querySelector("[role=status]").textContent = "";
});

document.addEventListener("click", async ({ target }) => {
  const letter = target.closest("[data-copy]")?.closest(".letter");
  if (!letter) return;
  const [text, status] = [letter.querySelector("textarea"), letter.querySelector("[role=status]")];
  try {
    await navigator.clipboard.writeText(text.value);
    status.textContent = "Copied.";
  } catch {
    text.select(); // without HTTPS, a browser lends no clipboard
    status.textContent = "Selected. Press Ctrl+C or ⌘C.";
  }
});
