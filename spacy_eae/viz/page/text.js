// The marks on the texts. Only triggers are elements. All that shows the chosen event is drawn on
// a layer of its own, so that no word moves, and the browser's find meets nothing but the text.

const LINE_STEP = 3;

// Yields each text node with the offset of its start.
function* walkText(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let start = 0; walker.nextNode(); start += walker.currentNode.length) {
    yield [walker.currentNode, start];
  }
}

// Cuts the text at each trigger's edges, so that nested and overlapping ones show their bounds.
function markTriggers(article) {
  if (article.marks) return;
  article.marks = [];
  const ranges = article.events.map((event) => [...article.toUnits(event.at), event]);
  const cuts = [...new Set(ranges.flatMap(([start, end]) => [start, end]))].sort((a, b) => a - b);
  let [open, nextRange, nextCut] = [[], 0, 0];
  for (const [node, offset] of [...walkText(article.body)]) {
    const pieces = document.createDocumentFragment();
    for (let start = offset, end; start < offset + node.length; start = end) {
      while (cuts[nextCut] <= start) nextCut++;
      end = Math.min(cuts[nextCut] ?? Infinity, offset + node.length);
      while (ranges[nextRange]?.[0] <= start) open.push(ranges[nextRange++]);
      open = open.filter((range) => range[1] > start);
      const words = node.data.slice(start - offset, end - offset);
      pieces.append(open.length ? makeMark(article, words, open.map((range) => range[2])) : words);
    }
    node.replaceWith(pieces);
  }
  dimHidden(article);
}

function makeMark(article, words, events) {
  const kinds = events.flatMap((event) => [isDoubted(event) ? event.factuality : "", toClass(event.verdict)]);
  const nested = new Set(events.map((event) => String(event.at))).size > 1 ? "nested" : "";
  const mark = make("span", ["trigger", nested, ...new Set(kinds)].filter(Boolean).join(" "), words);
  const names = events.map((event) => (isDoubted(event) ? `${event.factuality} ` : "") + event.label);
  Object.assign(mark, { role: "button", tabIndex: 0, title: names.join(", "), events });
  events.forEach((event) => (event.mark ??= mark));
  article.marks.push(mark);
  return mark;
}

function dimHidden(article) {
  for (const mark of article.marks ?? []) {
    mark.classList.toggle("filtered", mark.events.every((event) => event.isHidden));
  }
}

// Gives a box for each stretch of a line that the words fill, in the order of reading.
function measureWords(article, offsets) {
  const [start, end] = article.toUnits(offsets);
  const [range, boxes] = [document.createRange(), []];
  for (const [node, offset] of walkText(article.body)) {
    if (offset >= end) break;
    if (offset + node.length <= start) continue;
    range.setStart(node, Math.max(start - offset, 0));
    range.setEnd(node, Math.min(end - offset, node.length));
    const rtl = node.parentElement.closest("[dir]").dir === "rtl";
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const last = boxes.at(-1);
      if (last && Math.abs(last.top - top) < 8 && left < last.right + 1 && right > last.left - 1) {
        Object.assign(last, { left: Math.min(last.left, left), right: Math.max(last.right, right) });
      } else boxes.push({ left, right, top, bottom, rtl });
    }
  }
  return boxes;
}

// Lists what to draw: offsets, classes, and for an argument its tag.
function listShapes(event, explained) {
  const shapes = [{ at: event.at, kind: "chosen" }];
  if (event.time) shapes.push({ at: event.time, kind: "span time", tag: "when" });
  for (const mention of [event, ...event.arguments]) {
    const { at, label, score, verdict, gold, referent } = mention;
    const sign = verdict && (SIGNS[verdict] ?? "≠");
    if (mention !== event) {
      const tag = [sign, label, score?.toFixed(2)].filter(Boolean).join(" ");
      shapes.push({ at, kind: `span ${toClass(verdict)}`, tag });
    }
    if (gold && (String(gold.at) !== String(at) || (mention !== event && gold.label !== label))) {
      shapes.push({ at: gold.at, kind: "span missed", tag: `gold ${mention === event ? "trigger" : gold.label}` });
    }
    if (referent) shapes.push({ at: referent, kind: "span referent", tag: `= ${label}` });
  }
  for (const kind of explained ? ["path", "kept"] : []) {
    shapes.push(...explained[kind].map((at) => ({ at, kind })));
  }
  return shapes;
}

function drawEvent(layer, event, explained) {
  layer.replaceChildren();
  if (!event) return;
  event.article.element.append(layer);
  const frame = layer.getBoundingClientRect();
  const shapes = listShapes(event, explained);
  // Shorter spans get the nearer lines, so that one which holds another runs beneath it.
  const spans = shapes.filter((shape) => shape.tag).sort((a, b) => a.at[1] - a.at[0] - (b.at[1] - b.at[0]));
  spans.forEach((span, i) => {
    const below = spans.slice(0, i).filter(({ at }) => at[0] < span.at[1] && span.at[0] < at[1]);
    span.level = Math.max(0, ...below.map((other) => other.level + 1));
  });
  shapes.forEach((shape) => (shape.boxes = measureWords(event.article, shape.at)));
  const tags = [];
  for (const { at, kind, tag, level = 0, boxes } of shapes) {
    boxes.forEach(({ left, right, top, bottom, rtl }, i) => {
      const edges = [i === 0 && (rtl ? "right" : "left"), i === boxes.length - 1 && (rtl ? "left" : "right")];
      const box = make("div", ["box", kind, ...edges.filter(Boolean).map((edge) => `${edge}-edge`)].join(" "));
      box.dataset.words = event.article.quote(at);
      const height = bottom - top + LINE_STEP * Math.min(level, 3);
      const place = { left: left - frame.left, top: top - frame.top, width: right - left, height };
      for (const [name, pixels] of Object.entries(place)) box.style[name] = `${pixels}px`;
      layer.append(box);
      if (tag && !i) tags.push({ tag, kind, rtl, ...place });
    });
  }
  placeTags(layer, tags, frame.width);
}

// Puts each tag above its span's start, or as near as it can without covering another.
function placeTags(layer, tags, limit) {
  const lines = new Map();
  for (const { tag, kind, rtl, left, top, width } of tags.sort((a, b) => a.left - b.left)) {
    const element = layer.appendChild(make("div", `tag ${kind.replace("span", "")}`));
    // As an attribute, which the browser's find passes over.
    element.dataset.tag = tag;
    element.style.top = `${top}px`;
    const size = element.offsetWidth + 2;
    const line = lines.get(Math.round(top)) ?? lines.set(Math.round(top), []).get(Math.round(top));
    const free = line.length ? line.at(-1).left + line.at(-1).size : 0;
    line.push({ element, size, left: Math.max(rtl ? left + width - size + 2 : left, free) });
  }
  for (const line of lines.values()) {
    line.reduceRight((end, { element, left, size }) => {
      const start = Math.max(0, Math.min(left, end - size));
      element.style.left = `${start}px`;
      return start;
    }, limit);
  }
}
