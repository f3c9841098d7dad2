// Which events the filters let through.

const foldCase = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase();

class Filters {
  constructor(root, events, onChange) {
    const controls = root.querySelectorAll(".filters [name]");
    this.controls = Object.fromEntries([...controls].map((control) => [control.name, control]));
    this.onChange = onChange;
    const labels = (mention) => [mention.label, mention.gold?.label];
    this.offer("type", events.flatMap(labels));
    this.offer("role", events.flatMap((event) => event.arguments.flatMap(labels)));
    this.offer("factuality", events.map((event) => event.factuality));
    root.querySelector(".filters").addEventListener("input", onChange);
    root.querySelector(".clear").addEventListener("click", () => {
      controls.forEach((control) => (control.value = ""));
      onChange();
    });
  }

  offer(name, values) {
    const distinct = [...new Set(values)].filter(Boolean).sort(new Intl.Collator().compare);
    this.controls[name].append(...distinct.map((value) => new Option(value, value)));
  }

  showDate(date) {
    [this.controls.from.value, this.controls.to.value] = findDays(date);
    this.onChange();
  }

  apply(events) {
    const entries = Object.entries(this.controls).map(([name, control]) => [name, control.value]);
    const { search, type, role, factuality, from, to, score, verdict } = Object.fromEntries(entries);
    const words = foldCase(search).split(/\s+/).filter(Boolean);
    const has = (mention, label) => !label || mention.label === label || mention.gold?.label === label;
    const errs = (mention) => (verdict === "errors" ? isError(mention) : mention.verdict === verdict);

    function mentions(argument, article) {
      const parts = [argument.phrase ?? argument.at, argument.referent, argument.gold?.at];
      argument.folded ??= foldCase(parts.map((part) => article.quote(part)).join(" "));
      return words.every((word) => argument.folded.includes(word));
    }

    // A year or a month passes only if all of it does.
    function isWithin(event) {
      const [first, last] = (event.days ??= findDays(event.date));
      return first >= from && (!to || last <= to);
    }

    return events.filter((event) => {
      if (!has(event, type) || (factuality && event.factuality !== factuality)) return false;
      if (event.score < Number(score) || ((from || to) && !(event.date && isWithin(event)))) return false;
      const named = event.arguments.filter(
        (argument) => has(argument, role) && (!words.length || mentions(argument, event.article)),
      );
      if ((role || words.length) && !named.length) return false;
      return !verdict || errs(event) || named.some(errs);
    });
  }
}
