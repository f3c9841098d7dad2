// The dated events as bars, by day, month or year. A bar sets the filter to its dates.

const MOST_BARS = 62;

// Gives every date of that length between two days, or null if they are too many.
function listPeriods(first, last, length) {
  const periods = [];
  for (let day = first; day <= last && periods.length <= MOST_BARS && !day.startsWith("+"); ) {
    periods.push(day.slice(0, length));
    const next = new Date(findDays(periods.at(-1))[1]);
    next.setUTCDate(next.getUTCDate() + 1);
    day = next.toISOString().slice(0, 10);
  }
  return periods.length <= MOST_BARS ? periods : null;
}

function drawTimeline(element, happenings, onChoose) {
  const dated = happenings.map((mentions) => mentions.find((event) => event.date)).filter(Boolean);
  const hadFocus = element.contains(document.activeElement);
  element.replaceChildren();
  if (!dated.length) return;
  const dates = [...new Set(dated.map((event) => event.date))].sort();
  const [first, last] = [findDays(dates[0])[0], dates.map((date) => findDays(date)[1]).sort().at(-1)];
  const finest = Math.max(...new Set(dates.map((date) => date.length)));
  const fitting = [10, 7, 4].filter((length) => length <= finest).map((n) => listPeriods(first, last, n));
  // Over centuries, only the years that have events get a bar.
  const periods = fitting.find(Boolean) ?? [...new Set(dates.map((date) => date.slice(0, 4)))];
  const counts = new Map(periods.map((period) => [period, { actual: 0, doubted: 0 }]));
  let placed = 0;
  for (const event of dated) {
    const count = counts.get(event.date.slice(0, periods[0].length));
    if (count) count[isDoubted(event) ? "doubted" : "actual"]++, placed++;
  }
  const most = Math.max(...[...counts.values()].map(({ actual, doubted }) => actual + doubted));
  const bars = make("div", "bars");
  for (const [period, count] of counts) {
    const total = count.actual + count.doubted;
    const bar = bars.appendChild(total ? makeButton("bar") : make("span", "gap"));
    if (!total) continue;
    for (const kind of ["doubted", "actual"].filter((kind) => count[kind])) {
      bar.appendChild(make("span", kind)).style.height = `${(100 * count[kind]) / most}%`;
    }
    const doubts = count.doubted ? `, ${count.doubted} negated or possible` : "";
    bar.title = bar.ariaLabel = `${period}: ${countOf(total, "event")}${doubts}`;
    bar.addEventListener("click", () => onChoose(period));
  }
  const buttons = [...bars.querySelectorAll("button")];
  buttons.forEach((button, i) => (button.tabIndex = i ? -1 : 0));
  bars.addEventListener("keydown", ({ key, target }) => {
    buttons[buttons.indexOf(target) + ({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0)]?.focus();
  });
  const vague = placed < dated.length ? `, ${dated.length - placed} too vaguely to show` : "";
  const hatched = dated.some(isDoubted) ? "; hatched: negated or possible" : "";
  const note = `${dated.length.toLocaleString("en")} dated${vague}${hatched}`;
  const labels = [periods[0], note, periods.at(-1)].map((text) => make("span", "", text));
  element.append(bars, make("div", "axis", ...labels));
  if (hadFocus) buttons[0].focus({ preventScroll: true });
}
