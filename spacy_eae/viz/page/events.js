// The page's documents and events, and small helpers that all parts use.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

function makeButton(className, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button" });
}

const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isError = (mention) => Boolean(mention.verdict) && mention.verdict !== "right";
const isDoubted = (event) => event.factuality === "negated" || event.factuality === "possible";
const toClass = (verdict) => verdict?.replace(" ", "-") ?? "";

class Article {
  constructor(element, data, index) {
    Object.assign(this, data, { element, index });
    this.body = element.querySelector(".text");
    this.name = element.querySelector(".name").textContent;
    this.text = this.body.textContent;
    // Offsets count characters, and JavaScript counts two units for one such as an emoji.
    if (/[\ud800-\udfff]/.test(this.text)) {
      this.units = [0];
      for (const character of this.text) this.units.push(this.units.at(-1) + character.length);
    }
    const groups = new Map();
    let number = 0;
    for (const event of this.events) {
      event.article = this;
      if (event.verdict !== "missed") event.number = ++number;
      // Beside gold, each mention is right or wrong by itself, so none is folded away.
      const folds = event.group !== undefined && !event.verdict;
      const key = folds ? `${event.group} ${event.factuality}` : event;
      event.happening = groups.get(key) ?? groups.set(key, {}).get(key);
    }
  }

  toUnits(offsets) {
    return this.units ? offsets.map((offset) => this.units[offset]) : offsets;
  }

  quote(offsets) {
    return offsets && this.text.slice(...this.toUnits(offsets));
  }

  // The words as an element that keeps their language, and their direction to themselves.
  cite(offsets, className) {
    return Object.assign(make("bdi", className, this.quote(offsets)), { lang: this.body.lang });
  }
}

// Gives the first and the last day of a year, a month or a day.
function findDays(date) {
  const [year, month] = date.split("-").map(Number);
  const end = new Date(0);
  end.setUTCFullYear(year, month ?? 12, 0);
  return [`${date}-01-01`.slice(0, 10), date.length === 10 ? date : end.toISOString().slice(0, 10)];
}

// Scrolls one pane alone, since `scrollIntoView` would also move a notebook around the page.
function reveal(pane, rectangle, margin) {
  const box = pane.getBoundingClientRect();
  if (rectangle.top < box.top + margin || rectangle.bottom > box.bottom - margin) {
    pane.scrollTop += rectangle.top - box.top - Math.max(0, (box.height - rectangle.height) / 3);
  }
}
