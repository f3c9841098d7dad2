// The list of events, a page at a time. Each is a line, and repeats fold into their first mention.

const ROWS_PER_PAGE = 100;
const SIGNS = { right: "✓", missed: "○", spurious: "+" };

function describeVerdict(mention, article) {
  const { verdict, gold } = mention;
  if (!verdict) return null;
  const badge = make("span", `verdict ${toClass(verdict)}`, `${SIGNS[verdict] ?? "≠"} ${verdict}`);
  const parts = [
    gold && gold.label !== mention.label && make("bdi", "", gold.label),
    gold && String(gold.at) !== String(mention.at) && make("q", "", article.cite(gold.at)),
  ].filter(Boolean);
  if (parts.length) badge.append(", gold", ...parts.flatMap((part) => [" ", part]));
  // An argument that is wrong only because its trigger is.
  else if (gold) badge.append(" of trigger");
  return badge;
}

const describeScore = ({ score }) => score !== undefined && make("span", "score", score.toFixed(2));
const spaced = (parts) => parts.filter(Boolean).flatMap((part, i) => (i ? [" ", part] : [part]));

function describeArgument(argument, article) {
  // Beside gold, the span is what was judged.
  const words = article.cite(argument.verdict ? argument.at : (argument.phrase ?? argument.at), "words");
  const referent = argument.referent && make("span", "referent", "= ", article.cite(argument.referent));
  const parts = [make("bdi", "role", argument.label), words, referent, describeVerdict(argument, article)];
  return make("span", "argument", ...spaced(parts));
}

function describeEvent(event) {
  const { article } = event;
  const time = event.time && make("q", "", article.cite(event.time));
  const head = [
    isDoubted(event) && make("span", "doubt", event.factuality),
    article.cite(event.at, `word ${event.factuality ?? ""}`),
    make("bdi", "type", event.label.replace(/\.Unspecified$/, "")),
    describeScore(event),
    describeVerdict(event, article),
    (event.date || time) && make("span", "when", ...spaced([event.date, time])),
    make("bdi", "source", article.name),
  ];
  const inOrder = event.arguments.toSorted((one, other) => one.at[0] - other.at[0]);
  const tail = inOrder.map((argument) => describeArgument(argument, article));
  return [make("span", "head", ...spaced(head)), " ", make("span", "tail", ...spaced(tail))];
}

class EventList {
  constructor(root, onExplain) {
    this.element = root.querySelector(".rows");
    this.pager = root.querySelector(".pager");
    this.onExplain = onExplain;
    this.page = 0;
    this.pager.querySelectorAll("button").forEach((button, isNext) => {
      button.addEventListener("click", () => this.turnTo(this.page + (isNext ? 1 : -1)));
    });
  }

  show(events) {
    const byHappening = new Map();
    for (const event of events) {
      const mentions = byHappening.get(event.happening);
      mentions ? mentions.push(event) : byHappening.set(event.happening, [event]);
    }
    this.happenings = [...byHappening.values()];
    this.turnTo(0);
  }

  turnTo(page) {
    const pages = Math.ceil(this.happenings.length / ROWS_PER_PAGE);
    this.page = Math.max(0, Math.min(page, pages - 1));
    this.pager.hidden = pages < 2;
    this.pager.querySelector("span").textContent = `${this.page + 1} of ${pages}`;
    this.buttons = new Map();
    const shown = this.happenings.slice(this.page * ROWS_PER_PAGE, (this.page + 1) * ROWS_PER_PAGE);
    this.element.replaceChildren(...shown.map((mentions) => this.makeItem(mentions)));
    this.element.scrollTop = 0;
    this.outside = null;
    this.mark(this.chosen);
  }

  makeRow(event) {
    const button = makeButton("row", ...describeEvent(event));
    button.ariaPressed = "false";
    button.tabIndex = -1;
    button.event = event;
    this.buttons.set(event, button);
    return button;
  }

  makeItem([first, ...repeats]) {
    const item = make("li", "", this.makeRow(first));
    if (repeats.length) {
      const summary = make("summary", "", `Told ${countOf(repeats.length, "more time")}`);
      summary.tabIndex = -1;
      item.append(make("details", "repeats", summary, ...repeats.map((event) => this.makeRow(event))));
    }
    return item;
  }

  // Gives the event that is some steps on, in the list's order, and so unfolds repeats on its way.
  findNeighbour(event, step) {
    const order = this.happenings.flat();
    return order[order.indexOf(event) + step];
  }

  // Brings an event's row into view. One that the filters hide gets a row of its own at the top.
  choose(event) {
    if (this.outside && this.outside.event !== event) {
      this.buttons.delete(this.outside.event);
      this.outside.parentElement.remove();
      this.outside = null;
    }
    if (event && !this.buttons.has(event)) {
      const index = this.happenings.findIndex((mentions) => mentions.includes(event));
      if (index >= 0) this.turnTo(Math.floor(index / ROWS_PER_PAGE));
      else {
        this.outside = this.makeRow(event);
        this.element.prepend(make("li", "outside", make("span", "none", "Outside the filters"), this.outside));
      }
    }
    this.mark(event);
    const row = this.buttons.get(event);
    if (!row) return;
    row.closest("details")?.setAttribute("open", "");
    reveal(this.element, row.getBoundingClientRect(), 0);
  }

  mark(event) {
    this.element.querySelector(".paths")?.remove();
    const row = this.buttons.get((this.chosen = event));
    // The list is one stop for Tab.
    const stop = row ?? (this.element.contains(document.activeElement) ? document.activeElement : null);
    for (const button of this.buttons.values()) {
      button.ariaPressed = String(button === row);
      button.tabIndex = -1;
    }
    (stop?.event ? stop : (this.element.querySelector(".row") ?? {})).tabIndex = 0;
    const explained = row ? event.arguments.filter((argument) => argument.path) : [];
    if (explained.length) row.after(make("div", "paths", ...explained.map((a) => this.makePath(event, a))));
  }

  makePath(event, argument) {
    const cite = (words, className, between) =>
      words.flatMap((at, i) => [i ? between : "", event.article.cite(at, className)]);
    const button = makeButton("", "Path to ", event.article.cite(argument.at));
    button.addEventListener("click", () => this.onExplain(event, argument));
    const kept = argument.kept.length ? cite(argument.kept, "kept", " · ") : ["no other word"];
    return make("div", "", button, " ", ...cite(argument.path, "path", " → "), "; kept: ", ...kept);
  }
}
