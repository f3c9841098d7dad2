"use strict";

function setUp(article) {
  const text = article.querySelector(".text");
  const panel = article.querySelector(".events");
  const segments = [...text.querySelectorAll(".segment")];
  const rows = [...article.querySelectorAll("tbody tr")];
  const triggers = [];
  let chosen = null;
  let undo = [];

  const covered = (ranges) => JSON.parse(ranges).flatMap(([start, end]) => segments.slice(start, end));

  function light(elements, ...names) {
    for (const element of elements) {
      element.classList.add(...names);
      undo.push(() => element.classList.remove(...names));
    }
  }

  function press(button) {
    button.setAttribute("aria-pressed", "true");
    undo.push(() => button.setAttribute("aria-pressed", "false"));
  }

  function lightArgument(item) {
    const own = covered(item.dataset.segments);
    const verdict = item.dataset.verdict ? [item.dataset.verdict] : [];
    const tag = document.createElement("span");
    tag.classList.add("tag", ...verdict);
    const parts = item.querySelectorAll(".role, .score, .verdict");
    tag.textContent = [...parts].map((part) => part.textContent).join(" ");
    own.at(-1).after(tag);
    undo.push(() => tag.remove());
    light(own, "argument", ...verdict);
  }

  // `number` is a row's, or null for none. `explained` is the argument whose path is shown.
  function choose(number, explained) {
    undo.forEach((step) => step());
    undo = [];
    chosen = number;
    if (number === null) return;
    const row = rows[number];
    light([row, ...covered(row.dataset.segments)], "chosen");
    press(triggers[number]);
    press(row.querySelector("th button"));
    // Backwards, so that the tags of one span read in the table's order.
    [...row.querySelectorAll("li[data-segments]")].reverse().forEach(lightArgument);
    explained ??= row.querySelector(".why")?.closest("li");
    if (explained) {
      light([text], "explained");
      light(covered(explained.dataset.path), "path");
      light(covered(explained.dataset.kept), "kept");
      press(explained.querySelector(".why button"));
    }
  }

  // Scrolls the table alone, so that the text stays under the reader's eyes.
  function showRow() {
    const row = rows[chosen].getBoundingClientRect();
    const box = panel.getBoundingClientRect();
    const bottom = Math.min(box.bottom, window.innerHeight);
    if (row.top < box.top || row.bottom > bottom) panel.scrollTop += row.top - box.top;
    document.querySelector(".spoken").textContent = rows[chosen].innerText;
  }

  for (const trigger of text.querySelectorAll(".trigger")) {
    const numbers = JSON.parse(trigger.dataset.rows);
    numbers.forEach((number) => (triggers[number] = trigger));
    // Events that share a trigger take turns.
    trigger.addEventListener("click", () => {
      choose(numbers[(numbers.indexOf(chosen) + 1) % numbers.length]);
      showRow();
    });
  }

  rows.forEach((row, number) => {
    row.addEventListener("click", ({ target }) => {
      choose(number, target.closest("li:has(.why)"));
      const besideText = getComputedStyle(panel).position === "sticky";
      triggers[number].scrollIntoView({ block: besideText ? "nearest" : "center" });
    });
  });

  article.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !rows.length) return;
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const onTrigger = event.target.matches(".trigger");
    if (step) {
      const focused = onTrigger ? triggers.indexOf(event.target) : rows.indexOf(event.target.closest("tr"));
      const stays = chosen !== null && (triggers[chosen] === event.target || chosen === focused);
      choose(Math.min(Math.max((stays ? chosen : focused) + step, 0), rows.length - 1));
      (onTrigger ? triggers[chosen] : rows[chosen].querySelector("th button")).focus();
      showRow();
    } else if (event.key === "Escape") {
      choose(null);
    } else if (onTrigger && (event.key === "Enter" || event.key === " ")) {
      event.target.click();
    } else {
      return;
    }
    event.preventDefault();
  });

  if (rows.length) choose(0);
}

document.querySelectorAll("article").forEach(setUp);
