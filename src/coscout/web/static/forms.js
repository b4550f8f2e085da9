// Forms: choosing people, dropping files, loading lists. Every form also works without this.

const on = (type, selector, act) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  }, true);

// Keep addresses short, and send the id of a chosen person in place of the name that is shown.
on("formdata", "form", (form, { formData }) => {
  for (const { name, value, dataset } of form.querySelectorAll("input[data-id]")) {
    const others = formData.getAll(name).filter((each) => each !== value);
    formData.delete(name);
    for (const each of [...others, dataset.id]) formData.append(name, each);
  }
  for (const name of new Set(formData.keys())) {
    if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
  }
});

on("submit", "form:not([hx-get])", (form, event) => {
  const repeated = form.method === "post" && form.querySelector(".busy");
  const unwanted = repeated || (form.dataset.confirm && !confirm(form.dataset.confirm));
  if (unwanted) event.preventDefault();
  else (event.submitter ?? form.querySelector("button"))?.classList.add("busy");
});
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll(".busy")) button.classList.remove("busy");
});
on("keydown", "textarea[data-enter]", (box, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
});
for (const button of document.querySelectorAll("[data-back]")) button.hidden = !document.referrer;
on("click", "[data-back]", () => history.back());

// Search as you type.
on("input", ".finder input", (input) => delete input.dataset.id);
on("htmx:config:request", ".finder input", (input, { detail }) => {
  detail.ctx.request.body = new FormData();
  detail.ctx.request.body.set("q", input.value);
});
on("mousedown", ".choices", (_, event) => event.preventDefault()); // Safari would close the list
on("click", ".finder[data-picks] .choice", (choice, event) => {
  event.preventDefault();
  const input = choice.closest(".finder").querySelector("input");
  input.value = choice.dataset.name;
  input.dataset.id = choice.dataset.id;
  input.focus();
  choice.closest(".choices").replaceChildren();
  if (input.closest("[data-picks=submit]")) input.form.requestSubmit();
});
on("keydown", ".finder", (finder, event) => {
  const stops = [...finder.querySelectorAll("input, .choice")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape") {
    stops[0].focus();
    finder.querySelector(".choices").replaceChildren();
  }
});

// Export files.
for (const type of ["dragover", "dragleave", "drop"]) {
  on(type, ".drop", (zone, event) => {
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type !== "drop") return;
    const input = zone.querySelector("input");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      input.setCustomValidity("That is a folder. Open it and drop its files, or zip it.");
    }
    input.form.requestSubmit();
  });
}
on("change", "input[data-megabytes]", (input) => {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const limit = Number(input.dataset.megabytes);
  const advice = `At most ${limit} MB can be sent at once. Zip the files, or add them in turns.`;
  input.setCustomValidity(bytes > limit * 2 ** 20 ? advice : "");
});

// A sheet of people or a document becomes text in its box, and so part of an address that can be shared.
on("change", "input[data-fills]", async (input, event) => {
  event.stopPropagation();
  if (!input.files.length) return;
  const box = document.getElementById(input.dataset.fills);
  const tell = (role, text = "") =>
    Object.assign(input.closest(".field").querySelector(`[role=${role}]`), { textContent: text, hidden: !text });
  const body = new FormData();
  body.set("file", input.files[0]);
  body.set("role", input.dataset.role);
  const answer = await fetch(input.dataset.reader ?? "/api/list", { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ detail: "The file could not be sent." }));
  tell("alert", answer.detail);
  tell("status", answer.notes?.join(" "));
  input.value = "";
  if (answer.detail) return;
  box.value = answer.text;
  box.dispatchEvent(new Event("change", { bubbles: true }));
});

on("click", "[data-puts]", (button) => {
  const box = document.getElementById(button.dataset.puts);
  box.value = button.value;
  box.dispatchEvent(new Event("change", { bubbles: true }));
});

// A part of a page that cannot be renewed must not stay as if it were the new answer.
document.addEventListener("htmx:error", ({ detail }) => {
  if (detail.error instanceof TypeError) document.getElementById("offline").hidden = false;
});
document.addEventListener("htmx:after:request", () => (document.getElementById("offline").hidden = true));

// A screen reader does not notice a list that was replaced.
document.addEventListener("htmx:after:settle", () => {
  document.getElementById("told").textContent = document.querySelector("#results :is(h2, .empty b)")?.textContent ?? "";
});
