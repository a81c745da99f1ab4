// The explorer. A `plane` holds one dimension's problems, as study/explorer.py describes them.
// Users' names reach the page only as text nodes, and never reach Bokeh.
"use strict";

const FAINT = "#d9d9d9";
const TIE = "#777777";
const OTHER = "#c7b299";
const MEMBER = "#0072b2";
const REACH = 24; // pixels between the pointer and a dot that it still picks
const CLIPPED = 0.02; // the share of extreme values at each end of a colour scale
const MANY_OPTIMIZERS = 12;

const cssColour = (rgba) => `#${rgba.toString(16).padStart(8, "0")}`;
const FEATURE_RAMP = Bokeh.Palettes.Viridis.Viridis256.map(cssColour);
const REGRET_RAMP = Bokeh.Palettes.Magma.Magma256.slice(20, 236).reverse().map(cssColour);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function swatch(colour) {
  return element("span", { className: "swatch", style: `background: ${colour}` });
}

// Write a value with the decimals that show `digits` significant digits of `scale`.
function fixed(value, digits = 4, scale = value) {
  const decimals = digits - 1 - Math.floor(Math.log10(Math.abs(scale) || 1));
  return decimals > 8 ? value.toExponential(2) : value.toFixed(Math.max(decimals, 0));
}

async function unpack(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function regretOf(plane, optimizer, problem) {
  const score = optimizer.scores[problem];
  if (score === null) return null;
  return plane.optimizers[plane.winners[problem][0]].scores[problem] - score;
}

// A painting is each problem's colour, with a legend.

function paintCategories(categoryOfProblem, categories) {
  const counts = new Map(categories.map((category) => [category, 0]));
  for (const category of categoryOfProblem) counts.set(category, counts.get(category) + 1);
  const legend = [...counts]
    .filter(([, count]) => count)
    .map(([{ name, colour }, count]) =>
      element("span", {}, swatch(colour), `${name} (${count.toLocaleString("en")})`),
    );
  return { colours: categoryOfProblem.map(({ colour }) => colour), legend };
}

function paintMembers(isMember, name, othersName, colour = MEMBER) {
  const categories = [{ name, colour }, { name: othersName, colour: FAINT }];
  return paintCategories(isMember.map((is) => categories[is ? 0 : 1]), categories);
}

function paintValues(values, ramp, description) {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const cut = Math.floor(CLIPPED * sorted.length);
  const [least, most] = [sorted[0], sorted.at(-1)];
  const isFlat = sorted[cut] === sorted.at(-1 - cut);
  const [low, high] = isFlat ? [least, most] : [sorted[cut], sorted.at(-1 - cut)];
  const shade = (value) => Math.min(Math.max((value - low) / (high - low) || 0, 0), 1);
  const colours = values.map((value) =>
    value === null ? FAINT : ramp[Math.round(shade(value) * (ramp.length - 1))],
  );
  const legend = [element("p", {}, description)];
  if (sorted.length) {
    legend.push(
      element("span", {}, `${low > least ? "≤ " : ""}${fixed(low, 3)}`),
      element("span", { className: "ramp", style: `background: linear-gradient(90deg, ${ramp})` }),
      element("span", {}, `${high < most ? "≥ " : ""}${fixed(high, 3)}`),
    );
  }
  if (sorted.length < values.length) legend.push(element("span", {}, swatch(FAINT), "no result"));
  return { colours, legend };
}

function paintWinners(plane) {
  const other = { name: "other optimizers", colour: OTHER };
  const tie = { name: "a tie", colour: TIE };
  const unknown = { name: "no result", colour: FAINT };
  const categoryOfProblem = plane.winners.map((winners) => {
    if (winners.length !== 1) return winners.length ? tie : unknown;
    const winner = plane.optimizers[winners[0]];
    return winner.colour ? winner : other;
  });
  return paintCategories(categoryOfProblem, [...plane.optimizers, other, tie, unknown]);
}

// Each colouring has choices for the second menu, and each choice has a name and a way to paint.
const COLOURINGS = {
  winner: {
    label: "Show",
    choices: (plane) => [
      { name: "all optimizers", paint: () => paintWinners(plane) },
      ...plane.optimizers.map(({ name, colour }, number) => ({
        name,
        paint: () => {
          const wins = plane.winners.map((winners) => winners.includes(number));
          return paintMembers(wins, `${name} wins or ties`, "other problems", colour ?? MEMBER);
        },
      })),
    ],
  },
  "regret (gap by problem)": {
    label: "Of",
    choices: (plane) =>
      plane.optimizers.map((optimizer) => ({
        name: optimizer.name + (optimizer.name === plane.sbs ? " (SBS)" : ""),
        isDefault: optimizer.name === plane.sbs,
        paint: () =>
          paintValues(
            plane.problems.map((_, problem) => regretOf(plane, optimizer, problem)),
            REGRET_RAMP,
            `The regret of ${optimizer.name}: how far it is below each problem's winner, in ${plane.measure}`,
          ),
      })),
  },
  feature: {
    label: "Feature",
    choices: (plane) =>
      plane.features.map(({ name, meaning, values }) => ({
        name,
        describe: (problem) => `${name} is ${values[problem]}.`,
        paint: () => paintValues(values, FEATURE_RAMP, `Scaled to [0, 1]: ${meaning ?? name}`),
      })),
  },
  "training set": {
    label: "Set",
    choices: (plane) =>
      plane.sets.map(({ name, members }) => ({
        name,
        paint: () => {
          const chosen = new Set(members);
          const isMember = plane.problems.map((_, problem) => chosen.has(problem));
          return paintMembers(isMember, "in the set", "other problems");
        },
      })),
  },
  "kind of problem": {
    label: "Show",
    choices: (plane) => [
      {
        name: "all kinds",
        paint: () => {
          const other = { name: "other kinds", colour: OTHER };
          const groups = plane.groups.map((group) => (group.colour ? group : other));
          return paintCategories(plane.group.map((number) => groups[number]), groups);
        },
      },
      ...plane.groups.map(({ name }, number) => ({
        name,
        paint: () => paintMembers(plane.group.map((its) => its === number), name, "other problems"),
      })),
    ],
  },
};

// What the panel says of one problem.

function table(headings, rows) {
  const cells = (tag, texts) =>
    texts.map((text, column) => element(tag, { className: column ? "number" : "" }, text));
  return element(
    "table",
    {},
    element("tr", {}, ...cells("th", headings)),
    ...rows.map(({ texts, className = "" }) => element("tr", { className }, ...cells("td", texts))),
  );
}

function resultsOn(plane, problem) {
  const winners = plane.winners[problem].map((number) => plane.optimizers[number]);
  const rows = plane.optimizers
    .filter(({ scores }) => scores[problem] !== null)
    .sort((a, b) => b.scores[problem] - a.scores[problem] || winners.includes(b) - winners.includes(a))
    .map((optimizer) => {
      const [score, best] = [optimizer.scores[problem], winners[0].scores[problem]];
      const regret = fixed(best - score, 4, Math.max(Math.abs(score), Math.abs(best)));
      const className = winners.includes(optimizer) ? "winner" : "";
      return { texts: [optimizer.name, fixed(score), regret], className };
    });
  if (!rows.length) return element("p", {}, "No optimizer ran on this problem.");
  return table(["optimizer", plane.measure, "regret"], rows);
}

function componentsOf(plane, problem) {
  const rows = plane.components
    .filter(({ weights }) => weights[problem])
    .sort((a, b) => b.weights[problem] - a.weights[problem])
    .map(({ name, weights }) => ({ texts: [name, weights[problem].toFixed(3)] }));
  return rows.length ? table(["component", "weight"], rows) : "";
}

// The plot draws on a plain canvas, so it needs no WebGL.
class Scatter {
  constructor(frame, { onPoint, onTap }) {
    // Where a finger drags, it has to scroll the page until the reader picks a tool.
    const isTouch = matchMedia("(pointer: coarse)").matches;
    this.figure = Bokeh.Plotting.figure({
      tools: "box_zoom,pan,zoom_in,zoom_out,reset",
      active_drag: isTouch ? null : "auto",
      toolbar_location: "above",
      sizing_mode: "stretch_both",
      x_range: [0, 1],
      y_range: [0, 1],
      lod_threshold: null,
    });
    // Bokeh makes the toolbar a pixel too narrow, and would then hide its last button in a menu.
    this.figure.toolbar.setv({ logo: null, styles: { "min-width": "168px" } });
    this.figure.axis.axis_label_text_font_style = "normal";
    this.dots = new Bokeh.ColumnDataSource({ data: { x: [], y: [], colour: [], size: [] } });
    this.ring = new Bokeh.ColumnDataSource({ data: { x: [], y: [] } });
    const place = { x: { field: "x" }, y: { field: "y" } };
    this.figure.scatter({
      ...place,
      source: this.dots,
      size: { field: "size" },
      fill_color: { field: "colour" },
      line_color: null,
    });
    // As an overlay, the ring moves without the dots being drawn again.
    const ring = { size: 14, fill_color: null, line_color: "#e6003c", line_width: 2 };
    this.figure.scatter({ ...place, ...ring, source: this.ring }).level = "overlay";
    this.figure.js_event_callbacks = {
      mousemove: [{ execute: (event) => onPoint(this.nearest(event)) }],
      tap: [{ execute: (event) => onTap(this.nearest(event)) }],
    };
    this.shown = Bokeh.Plotting.show(this.figure, frame);
  }

  setPlane(plane) {
    this.plane = plane;
    const { x_range, y_range, xaxis, yaxis } = this.figure;
    for (const [range, values] of [[x_range, plane.x], [y_range, plane.y]]) {
      const sorted = Float64Array.from(values).sort();
      const margin = 0.04 * (sorted.at(-1) - sorted[0]);
      const [start, end] = [sorted[0] - margin, sorted.at(-1) + margin];
      range.setv({ start, end, reset_start: start, reset_end: end });
    }
    [xaxis.axis_label, yaxis.axis_label] = plane.axes;
  }

  paint(colours) {
    const { x, y } = this.plane;
    // Faint dots lie below. The rest are scrambled, so that no kind of problem covers the others.
    const depth = (dot) => (colours[dot] === FAINT ? -1 : Math.imul(dot, 0x9e3779b1) >>> 0);
    const order = [...colours.keys()].sort((a, b) => depth(a) - depth(b));
    const sizeAmong = (count) => Math.min(Math.max(200 / Math.sqrt(count), 3.5), 8);
    const faintSize = sizeAmong(colours.length);
    const size = sizeAmong(colours.filter((colour) => colour !== FAINT).length);
    this.dots.data = {
      x: order.map((dot) => x[dot]),
      y: order.map((dot) => y[dot]),
      colour: order.map((dot) => colours[dot]),
      size: order.map((dot) => (colours[dot] === FAINT ? faintSize : size)),
    };
  }

  mark(dot) {
    const dots = dot === null ? [] : [dot];
    this.ring.data = { x: dots.map((i) => this.plane.x[i]), y: dots.map((i) => this.plane.y[i]) };
  }

  nearest(pointer) {
    const { x_range, y_range, inner_width, inner_height } = this.figure;
    const xScale = inner_width / (x_range.end - x_range.start);
    const yScale = inner_height / (y_range.end - y_range.start);
    let [found, least] = [null, REACH];
    this.plane.x.forEach((x, dot) => {
      const distance = Math.hypot((x - pointer.x) * xScale, (this.plane.y[dot] - pointer.y) * yScale);
      if (distance < least) [found, least] = [dot, distance];
    });
    return found;
  }
}

class Explorer {
  constructor(root) {
    this.root = root;
    this.planes = [];
    for (const control of root.querySelectorAll("[name]")) this[`${control.name}Control`] = control;
    this.dimensionControl.addEventListener("change", () => this.showDimension());
    this.colouringControl.addEventListener("change", () => this.offerChoices());
    this.choiceControl.addEventListener("change", () => this.paint());
    this.problemControl.addEventListener("input", () => this.find(this.problemControl.value.trim()));
    this.scatter = new Scatter(root.querySelector(".plot"), {
      onPoint: (problem) => {
        if (!this.isHeld && problem !== null && problem !== this.problem) this.select(problem, false);
      },
      onTap: (problem) => this.select(problem, problem !== null && !(this.isHeld && problem === this.problem)),
    });
  }

  async showDimension() {
    const number = this.dimensionControl.selectedIndex;
    this.root.ariaBusy = "true";
    const plane = await (this.planes[number] ??= unpack(this.root.querySelectorAll("script")[number]));
    await this.scatter.shown;
    if (number !== this.dimensionControl.selectedIndex) return; // the reader has moved on
    [this.plane, this.problem, this.isHeld] = [plane, null, false];
    this.problemControl.value = "";
    this.scatter.setPlane(plane);
    const offered = Object.keys(COLOURINGS).filter((name) => COLOURINGS[name].choices(plane).length);
    this.fill(this.colouringControl, offered, this.colouringControl.value);
    this.offerChoices(this.choiceControl.value);
    this.root.ariaBusy = "false";
  }

  offerChoices(previous) {
    const { label, choices } = COLOURINGS[this.colouringControl.value];
    this.choices = choices(this.plane);
    const names = this.choices.map(({ name }) => name);
    const usual = this.choices.find(({ isDefault }) => isDefault)?.name;
    this.choiceControl.previousElementSibling.textContent = label;
    this.fill(this.choiceControl, names, names.includes(previous) ? previous : usual);
    this.paint();
  }

  fill(menu, names, chosen) {
    menu.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  }

  get choice() {
    return this.choices[this.choiceControl.selectedIndex];
  }

  paint() {
    const { colours, legend } = this.choice.paint();
    this.scatter.paint(colours);
    this.root.querySelector(".legend").replaceChildren(...legend);
    this.select(this.problem, this.isHeld);
  }

  find(text) {
    const { problems } = this.plane;
    // The report writes f8 where a problem's name has f08.
    const plain = (words) => words.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, "");
    const hasText = (name) => plain(name).includes(plain(text));
    const found = problems.includes(text) ? problems.indexOf(text) : problems.findIndex(hasText);
    if (text && found >= 0) this.select(found, true);
    else this.select(null, false, text && `No problem's name contains “${text}”.`);
  }

  select(problem, isHeld, notice) {
    [this.problem, this.isHeld] = [problem, isHeld];
    this.scatter.mark(problem);
    const help = "Point at a problem to see its results. Click or tap to hold it.";
    const parts = problem === null ? [element("p", {}, notice || help)] : this.describe(problem);
    this.root.querySelector(".problem").replaceChildren(...parts);
  }

  describe(problem) {
    const { plane } = this;
    const remarks = [
      `${plane.groups[plane.group[problem]].name}.`,
      this.choice.describe?.(problem),
      this.isHeld ? "Held: click it again to let go." : "",
    ];
    const tables = [resultsOn(plane, problem), componentsOf(plane, problem)];
    if (plane.optimizers.length > MANY_OPTIMIZERS) tables.reverse(); // the shorter one comes first
    const title = element("h3", {}, plane.problems[problem]);
    return [title, element("p", {}, remarks.join(" ")), ...tables];
  }
}

for (const root of document.querySelectorAll(".explorer")) new Explorer(root).showDimension();
