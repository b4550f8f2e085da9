// The interactive map: zoom, search, and a card for whatever is chosen.
// The server has placed the dots, and has decided which labels fit at each zoom.

const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const MOST_ZOOM = 10;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function set(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
}

class FieldMap extends HTMLElement {
  connectedCallback() {
    if (this.svg) return;
    this.data = JSON.parse(this.querySelector("script").textContent);
    this.svg = this.querySelector(".map-stage > svg");
    this.card = this.querySelector(".map-card");
    this.search = this.querySelector("[type=search]");
    this.sheet = { width: this.svg.viewBox.baseVal.width, height: this.svg.viewBox.baseVal.height };
    this.shapes = {};
    for (const layer of ["dots", "labels", "titles", "ties", "predicted"]) {
      this.shapes[layer] = [...this.svg.querySelector(`.${layer}`).children];
    }
    this.lit = this.held = null;
    this.listen();
    this.followPointers();
    this.resize(); // the observer is first called with the next frame, and a click may come sooner
    new ResizeObserver(() => this.resize()).observe(this.svg);
  }

  // The view: a point of the sheet is drawn at point * zoom + shift, in pixels.

  resize() {
    const { width, height } = this.svg.getBoundingClientRect();
    if (!width || (width === this.width && height === this.height)) return;
    Object.assign(this, { width, height });
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.fit = Math.min(width / this.sheet.width, height / this.sheet.height);
    this.zoomTo(0);
  }

  // Put the point (x, y) of the sheet at the pixel `at`.
  zoomTo(zoom, x = 0, y = 0, at = [this.width / 2, this.height / 2]) {
    this.zoom = clamp(zoom, this.fit, MOST_ZOOM);
    const zoomed = this.zoom > this.fit * 1.001;
    const shift = (pixel, point, view, sheet) => {
      const spare = view - sheet * this.zoom;
      return zoomed ? clamp(pixel - point * this.zoom, spare - view / 3, view / 3) : spare / 2;
    };
    this.shift = [shift(at[0], x, this.width, this.sheet.width), shift(at[1], y, this.height, this.sheet.height)];
    this.classList.toggle("zoomed", zoomed);
    this.draw();
  }

  zoomBy(factor, from = [this.width / 2, this.height / 2], to = from) {
    const [x, y] = from.map((pixel, axis) => (pixel - this.shift[axis]) / this.zoom);
    this.zoomTo(this.zoom * factor, x, y, to);
  }

  draw() {
    const { zoom, shift: [left, top], data, shapes } = this;
    const step = Math.max(data.zooms.findLastIndex((each) => each <= zoom * 1.02), 0);
    const grown = zoom ** (zoom < 1 ? 0.8 : 0.3);
    this.svg.querySelector(".sheet").setAttribute("transform", `translate(${left} ${top}) scale(${zoom})`);
    data.dots.forEach((dot, at) => {
      const [x, y, r] = [dot.x * zoom + left, dot.y * zoom + top, dot.radius * grown];
      const side = dot.sides[step];
      const across = { r: r + 3, l: -r - 3 }[side] ?? 0;
      const down = { r: 0, l: 0, c: 0, a: -1 }[side] ?? 1;
      set(shapes.dots[at], { cx: x, cy: y, r });
      set(shapes.labels[at], {
        x: x + across,
        y: y + down * (r + 0.56 * dot.size) + 0.35 * dot.size,
        "text-anchor": { r: "start", l: "end" }[side] ?? "middle",
        display: side !== "-" || this.lit?.named.includes(at) ? "inline" : "none",
      });
    });
    data.patches.forEach((patch, at) => set(shapes.titles[at], {
      transform: `translate(${patch.x * zoom + left} ${patch.y * zoom + top}) scale(${clamp(zoom, 0.72, 1)})`,
      display: patch.zooms[step] === "-" ? "none" : "inline",
    }));
  }

  // What is lit: some dots, those of them whose labels must show, and perhaps one that is chosen.

  light(lit) {
    this.lit = lit;
    const { data, shapes } = this;
    const on = new Set(lit?.dots);
    const traced = (a, b) => (lit?.chosen === undefined ? on.has(a) && on.has(b) : [a, b].includes(lit.chosen));
    this.classList.toggle("tracing", Boolean(lit));
    for (const layer of [shapes.dots, shapes.labels]) {
      layer.forEach((shape, at) => {
        shape.classList.toggle("lit", on.has(at));
        shape.classList.toggle("chosen", at === lit?.chosen);
      });
    }
    data.links.forEach(([a, b], at) => shapes.ties[at].classList.toggle("lit", traced(a, b)));
    const predicting = this.classList.contains("predicting") || lit?.chosen !== undefined;
    data.predicted.forEach(({ a, b }, at) => shapes.predicted[at].classList.toggle("lit", predicting && traced(a, b)));
    this.draw();
  }

  around(chosen) {
    const other = (a, b) => (a === chosen ? b : b === chosen ? a : -1);
    const ties = this.data.links.map(([a, b, papers]) => [other(a, b), papers]).filter(([at]) => at >= 0);
    const likely = this.data.predicted.map((link) => [other(link.a, link.b), link]).filter(([at]) => at >= 0);
    ties.sort((one, another) => another[1] - one[1]);
    const dots = [chosen, ...[...ties, ...likely].map(([at]) => at)];
    return { chosen, dots, named: [chosen, ...likely.map(([at]) => at)], ties, likely };
  }

  // Keep something lit, and tell about it on the card.
  hold(lit, x, ...content) {
    this.light((this.held = lit));
    this.card.hidden = !lit;
    if (!lit) return;
    const close = element("button", "×");
    set(close, { type: "button", "aria-label": "Close", "data-close": "" });
    this.card.replaceChildren(...content.flat().filter(Boolean), close);
    this.card.classList.toggle("left", x * this.zoom + this.shift[0] > this.width * 0.6);
    this.card.scrollTop = 0;
  }

  list(heading, rows) {
    const items = rows.map(([at, note]) => {
      const button = element("button", element("span", this.data.dots[at].label), element("small", note));
      set(button, { type: "button", "data-dot": at });
      return element("li", button);
    });
    return rows.length ? [heading && element("h4", heading), element("ul", ...items)] : [];
  }

  chooseDot(at) {
    const dot = this.data.dots[at];
    const lit = this.around(at);
    const told = (heading, texts) => (texts?.length ? [element("h4", heading), element("p", texts.join(", "))] : []);
    const years = [...new Set([dot.first_year, dot.last_year])].join("–");
    const place = [dot.organisation, dot.country].filter(Boolean).join(", ");
    const page = dot.href && Object.assign(element("a", dot.href.startsWith("#") ? "See the papers" : "Open the page"), { href: dot.href });
    const through = lit.likely.map(([, link]) => link.people).filter((people) => !people.includes(dot.label));
    this.hold(
      lit, dot.x,
      element("h3", dot.label),
      element("p", [place, `${counted(dot.papers, "paper")}, ${years}`].filter(Boolean).join(" · ")),
      page,
      told("Works on", dot.topics),
      told("Led most papers", dot.leaders),
      told("In the group of", dot.group && dot.group !== dot.label ? [dot.group] : []),
      this.list("Closest ties", lit.ties.slice(0, 6).map(([other, papers]) => [other, counted(papers, "paper")])),
      this.list("Predicted, with the chance in three years", lit.likely.map(([other, link]) => [other, link.chance ?? ""])),
      through.length && element("small", `Through ${through.join("; ")}.`),
    );
  }

  sized(dots) {
    return dots.map((at) => [at, counted(this.data.dots[at].papers, "paper")]);
  }

  where(test) {
    return this.data.dots.flatMap((dot, at) => (test(dot) ? [at] : []));
  }

  chooseCluster(cluster) {
    const { title, topics, box: [left, top, right, bottom] } = this.data.patches.find((patch) => patch.cluster === cluster);
    const dots = this.where((dot) => dot.cluster === cluster);
    const free = this.width > 704 ? this.width - 320 : this.width;
    const zoom = Math.min(free / (right - left + 60), this.height / (bottom - top + 90), 3);
    this.zoomTo(zoom, (left + right) / 2, (top + bottom) / 2 - 10, [free / 2, this.height / 2]);
    this.hold({ dots, named: [] }, left, element("h3", title), element("p", topics.join(", ")), this.list("Members", this.sized(dots)));
    this.svg.scrollIntoView({ block: "nearest" });
  }

  find() {
    const words = folded(this.search.value).split(/[\s,]+/).filter(Boolean);
    if (!words.length) return this.hold(null);
    const has = (...texts) => words.every((word) => folded(texts.join(" ")).includes(word));
    const named = this.where((dot) => has(dot.label));
    const dots = [...new Set([...named, ...this.where((dot) => has(dot.label, dot.organisation, dot.country, dot.topics))])];
    const advice = !dots.length && element("p", "The map shows only the most published. Try a larger or a narrower one.");
    const heading = element("h3", dots.length ? `${dots.length} found` : "Not on this map");
    this.hold({ dots, named: dots.slice(0, 8) }, this.data.dots[dots[0]]?.x, heading, advice, this.list("", this.sized(dots)));
  }

  goTo(at) {
    const { x, y } = this.data.dots[at];
    this.zoomTo(Math.max(this.zoom, 1.5), x, y);
    this.chooseDot(at);
  }

  // The mean year of each item's papers, between the 5th and the 95th percentile.
  colour() {
    const years = this.data.dots.map((dot) => dot.mean_year).sort((a, b) => a - b);
    const [early, late] = [0.05, 0.95].map((share) => years[Math.floor(share * years.length)]);
    const [first, , last] = this.querySelector(".map-years").children;
    [first.textContent, last.textContent] = [`Mean year ${early.toFixed(1)}`, late.toFixed(1)];
    this.data.dots.forEach((dot, at) => {
      const share = clamp((dot.mean_year - early) / (late - early || 1), 0, 1);
      const mixed = `color-mix(in oklch, #4a3f9e, #f0c419 ${Math.round(100 * share)}%)`;
      this.shapes.dots[at].style.fill = this.classList.contains("dated") ? mixed : "";
    });
  }

  dotAt(target) {
    return Math.max(this.shapes.dots.indexOf(target), this.shapes.labels.indexOf(target));
  }

  listen() {
    this.addEventListener("click", ({ target }) => {
      const { zoom, cluster, dot, close } = target.closest("button")?.dataset ?? {};
      if (zoom) this.zoomBy(Number(zoom));
      if (zoom === "0" || close === "") this.hold(null);
      if (cluster) this.chooseCluster(Number(cluster));
      if (dot) this.goTo(Number(dot));
    });
    this.addEventListener("change", ({ target }) => {
      if (!target.dataset.layer) return;
      this.classList.toggle(target.dataset.layer, target.checked);
      this.colour();
      this.light(this.held);
    });
    this.search.addEventListener("input", () => this.find());
    this.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      if (event.key === "Escape") this.hold(null);
      if (event.key === "Enter" && event.target === this.search && this.held?.dots.length) this.goTo(this.held.dots[0]);
      if (move && event.target === this.svg) {
        event.preventDefault();
        this.zoomBy(1, [0, 0], move);
      }
    });
    // The wheel scrolls the page until the map has been clicked. A trackpad's pinch sets ctrlKey.
    this.svg.addEventListener("wheel", (event) => {
      const wanted = event.ctrlKey || document.activeElement === this.svg;
      if (!wanted || (event.deltaY > 0 && !event.ctrlKey && this.zoom === this.fit)) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 160), this.pixel(event));
    }, { passive: false });
  }

  pixel({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // One pointer drags, and two pinch.
  followPointers() {
    const down = new Map();
    let travelled = 0;
    const span = () => {
      const [one, other = one] = down.values();
      return { middle: [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2], length: Math.hypot(one[0] - other[0], one[1] - other[1]) || 1 };
    };
    this.svg.addEventListener("pointerdown", (event) => {
      down.set(event.pointerId, this.pixel(event));
      travelled = 0;
    });
    this.svg.addEventListener("pointermove", (event) => {
      if (!down.has(event.pointerId)) return;
      const before = span();
      down.set(event.pointerId, this.pixel(event));
      const after = span();
      travelled += Math.hypot(after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]);
      this.zoomBy(after.length / before.length, before.middle, after.middle);
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      this.svg.addEventListener(type, (event) => down.delete(event.pointerId));
    }
    this.svg.addEventListener("pointerover", ({ target }) => {
      const at = this.dotAt(target);
      if (!down.size && !this.held && (at >= 0 || this.lit)) this.light(at >= 0 ? this.around(at) : null);
    });
    this.svg.addEventListener("click", ({ target }) => {
      if (travelled > 4) return;
      const [at, title] = [this.dotAt(target), this.shapes.titles.indexOf(target.parentNode)];
      if (at >= 0) this.chooseDot(at);
      else if (title >= 0) this.chooseCluster(this.data.patches[title].cluster);
      else this.hold(null);
    });
  }
}

customElements.define("field-map", FieldMap);
