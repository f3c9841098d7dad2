// The shown events as the CSV that `extract` writes.

// An apostrophe keeps a spreadsheet from running a cell as a formula.
function spellCell(value) {
  if (typeof value === "number") return String(value);
  const text = value ?? "";
  const isNumber = /^ *(?:-(?:\d+(?:[.,]\d+)*|[.,]\d+)|\+\d*[.,]\d+)(?:[eE][-+]?\d+)?%? *$/.test(text);
  const risky = !isNumber && /^(?:[\t\r]|[\s\x1c-\x1f\x85]*[=+\-@])/.test(text.normalize("NFKC"));
  return `"${risky ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function saveCsv(events, columns) {
  const articles = [...new Set(events.map((event) => event.article))];
  const verdicts = events.some((event) => event.verdict) ? ["trigger_verdict", "verdict"] : [];
  const names = [...new Set([...columns, ...articles.flatMap(({ cells }) => Object.keys(cells)), ...verdicts])];
  const lines = [names.map(spellCell).join(",")];
  for (const event of events) {
    const { article } = event;
    for (const argument of event.arguments.length ? event.arguments : [{}]) {
      const row = {
        document: article.index + 1,
        event: event.number,
        type: event.label,
        trigger: article.quote(event.at),
        trigger_start: event.at[0],
        trigger_end: event.at[1],
        trigger_score: event.score,
        role: argument.label,
        argument: article.quote(argument.at),
        start: argument.at?.[0],
        end: argument.at?.[1],
        score: argument.score,
        phrase: article.quote(argument.phrase ?? argument.at),
        referent: article.quote(argument.referent),
        factuality: event.factuality,
        time: article.quote(event.time),
        date: event.date,
        group: event.group,
        sentence: article.quote(event.sentence),
        trigger_verdict: event.verdict,
        verdict: argument.verdict,
      };
      lines.push(names.map((name) => article.cells[name] ?? spellCell(row[name])).join(","));
    }
  }
  // Excel takes a file for UTF-8 only if it has a BOM.
  const file = new Blob(["\ufeff", ...lines.map((line) => `${line}\r\n`)], { type: "text/csv" });
  const link = Object.assign(make("a"), { href: URL.createObjectURL(file), download: "events.csv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
