// Completing the name of an organisation. The boxes also work without this.

const parts = (event) => {
  const completer = event.target.closest?.(".completer");
  return completer && [completer.querySelector("input"), completer.querySelector(".choices"), completer];
};
// In a box for several, what stands before the name that is being typed.
const earlier = (input, completer) =>
  "several" in completer.dataset ? input.value.slice(0, input.value.lastIndexOf(";") + 1) : "";

let waiting;
document.addEventListener("input", (event) => {
  if (!parts(event)) return;
  const [input, choices, completer] = parts(event);
  const value = input.value;
  const q = value.slice(earlier(input, completer).length).trim();
  clearTimeout(waiting);
  if (!q) return choices.replaceChildren();
  waiting = setTimeout(async () => {
    const response = await fetch(`/organisations/choices?${new URLSearchParams({ q })}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (input.value === value) choices.replaceChildren(...page.querySelectorAll("a.choice"));
  }, 90);
});

document.addEventListener("click", (event) => {
  const choice = event.target.closest?.(".completer .choice");
  if (!choice) return;
  event.preventDefault();
  const [input, choices, completer] = parts(event);
  input.value = `${earlier(input, completer)} ${choice.dataset.name}`.trim();
  input.focus();
  choices.replaceChildren();
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

document.addEventListener("keydown", (event) => {
  if (!parts(event)) return;
  const [input, choices] = parts(event);
  const stops = [input, ...choices.children];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape") {
    input.focus();
    choices.replaceChildren();
  }
});
