// Joins the parts. A notebook may hold several pages, so all is found from one page's root.

function setUp(root) {
  root.dataset.ready = "";
  const { columns, documents } = JSON.parse(root.querySelector("script").textContent);
  const pane = root.querySelector(".texts");
  const articles = [...pane.querySelectorAll("article")].map((element, i) => new Article(element, documents[i], i));
  const events = articles.flatMap((article) => article.events);
  const layer = make("div", "layer");
  const filters = new Filters(root, events, refresh);
  const list = new EventList(root, (event, argument) => drawEvent(layer, event, (explained = argument)));
  let [shown, chosen, explained] = [events, null, null];

  function refresh() {
    shown = filters.apply(events);
    events.forEach((event) => (event.isHidden = true));
    shown.forEach((event) => (event.isHidden = false));
    articles.forEach(dimHidden);
    list.show(shown);
    drawTimeline(root.querySelector(".timeline"), list.happenings, (date) => filters.showDate(date));
    const among = shown.length < events.length ? `${shown.length.toLocaleString("en")} of ` : "";
    const folded = list.happenings.length;
    root.querySelector(".count").textContent =
      `${among}${countOf(events.length, "event")} in ${countOf(new Set(shown.map((e) => e.article)).size, "document")}` +
      (folded < shown.length ? `, ${folded.toLocaleString("en")} without repeats` : "");
  }

  function choose(event) {
    chosen?.mark.removeAttribute("aria-pressed");
    [chosen, explained] = [event, event?.arguments.find((argument) => argument.path)];
    if (event) markTriggers(event.article);
    list.choose(event);
    // An article far from view is not laid out, unless it is the chosen one.
    pane.querySelector("article.current")?.classList.remove("current");
    event?.article.element.classList.add("current");
    drawEvent(layer, event, explained);
    if (!event) return;
    event.mark.ariaPressed = "true";
    const showTrigger = () => chosen === event && reveal(pane, event.mark.getBoundingClientRect(), 16);
    showTrigger();
    // The articles around it get their true heights only once they are in view.
    requestAnimationFrame(() => requestAnimationFrame(showTrigger));
  }

  function chooseMark(mark) {
    // Events that share a trigger take turns.
    choose(mark.events[(mark.events.indexOf(chosen) + 1) % mark.events.length]);
    root.querySelector(".spoken").textContent = list.buttons.get(chosen).textContent;
  }

  const focusRow = () => list.buttons.get(chosen).focus({ preventScroll: true });
  const focusMark = () => chosen.mark.focus({ preventScroll: true });

  function pressKey(key, target) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (key === "Escape") choose(null);
    else if (step && target.event) {
      choose(list.findNeighbour(target.event, step) ?? target.event);
      focusRow();
    } else if (step) {
      const from = target.events.includes(chosen) ? chosen : target.events[0];
      choose(events[events.indexOf(from) + step] ?? from);
      chooseMark({ events: [chosen] });
      focusMark();
    } else if (key === "Enter" && chosen && target.event === chosen) focusMark();
    else if (key === "Enter" && chosen && target.events?.includes(chosen)) {
      choose(chosen);
      focusRow();
    } else if (target.events && (key === "Enter" || key === " ")) chooseMark(target);
    else return false;
    return true;
  }

  root.addEventListener("click", ({ target }) => {
    if (target.closest(".row")) choose(target.closest(".row").event);
    else if (target.events) chooseMark(target);
    else if (target.closest(".save")) saveCsv(shown, columns);
  });
  root.addEventListener("keydown", (event) => {
    // A notebook has its own uses for every key.
    event.stopPropagation();
    if (event.altKey || event.ctrlKey || event.metaKey || !event.target.matches(".row, .trigger")) return;
    if (pressKey(event.key, event.target)) event.preventDefault();
  });

  const byElement = new Map(articles.map((article) => [article.element, article]));
  const nearView = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && markTriggers(byElement.get(entry.target))),
    { root: pane, rootMargin: "100%" },
  );
  articles.forEach((article) => nearView.observe(article.element));
  new ResizeObserver(() => drawEvent(layer, chosen, explained)).observe(pane);
  if (root.clientWidth && root.clientWidth < 700) root.querySelector(".tools").open = false;
  refresh();
  choose(events[0] ?? null);
}

document.querySelectorAll(".spacy-eae:not([data-ready])").forEach(setUp);
