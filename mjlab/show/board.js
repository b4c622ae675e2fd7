// Draws the table from one seat, and reports clicks. board.py and sit_down.py decide everything.

function render({ model, el }) {
  const art = model.get("art");
  const picture = (name, className = "") =>
    make("img", { src: art[name][1], alt: art[name][0], className, draggable: false });
  const group = (names) => make("span", { className: "mj-group" }, ...names.map((n) => picture(n)));

  // A click names the board that it was made on, so that a late one is not taken for the next move.
  // The second click of a double click is dropped for the same reason, except on Take back.
  function button({ press, label, text, tiles, look, disabled }) {
    const properties = { title: label, ariaLabel: label, className: look, disabled };
    const made = make("button", properties, text, ...tiles.map((name) => picture(name)));
    const on = model.get("shown").number;
    made.onclick = (event) => (event.detail < 2 || press === "Take back") && model.send({ press, on });
    return made;
  }

  function seat({ name, notes, held, melds, river }) {
    const who = make("div", {}, make("b", {}, name), ...notes.map((note) => make("div", {}, note)));
    const label = (text) => make("small", {}, text);
    const discards = river.map(([tile, look]) => picture(tile, look));
    const sets = melds.length ? [label("Melds"), ...melds.map(group)] : [];
    const tiles = make(
      "div",
      { className: "mj-tiles" },
      make("div", {}, ...(held.length ? [label("Hand"), group(held)] : []), ...sets),
      make("div", { className: "mj-river" }, label("Discards"), ...discards),
    );
    return make("div", { className: "mj-seat", role: "group", ariaLabel: name }, who, tiles);
  }

  // Notation such as 147m is drawn as tiles.
  const withTiles = (text) =>
    text.split(/\b((?:\d+[mps]|[1-7]+z)+)\b/).flatMap((part, n) => {
      if (n % 2 === 0) return [part];
      const runs = [...part.matchAll(/(\d+)(\D)/g)];
      return runs.flatMap(([, ranks, suit]) => [...ranks].map((rank) => picture(rank + suit)));
    });

  const key = make("small", {}, "A faded discard was claimed. A blue line marks the riichi tile, and a red frame the tile on offer.");
  const table = make("div", { className: "mj-felt" });
  const words = make("div", { className: "mj-words", role: "status" });
  const bars = {
    hand: toolbar("mj-hand", "Your hand: press a tile to discard it"),
    calls: toolbar("mj-buttons", "Your other moves"),
    tools: toolbar("mj-buttons", "Hint, take back or deal"),
  };

  function draw() {
    const shown = model.get("shown");
    const head = make("div", { className: "mj-head" }, shown.facts, group(shown.indicators));
    table.replaceChildren(head, ...shown.seats.map(seat), shown.seats.length ? key : "");
    words.replaceChildren(...withTiles(shown.words));
    const focused = Object.values(bars).find((bar) => bar.contains(document.activeElement));
    const place = [...(focused?.children ?? [])].indexOf(document.activeElement);
    for (const [name, bar] of Object.entries(bars)) {
      const buttons = shown[name].map(button);
      // The tools stay in the page, so that a click which spans a redrawing still counts.
      if (name !== "tools" || !bar.children.length) bar.replaceChildren(...buttons);
      else buttons.forEach(({ onclick, disabled }, n) => Object.assign(bar.children[n], { onclick, disabled }));
      const first = [...bar.children].find((child) => !child.disabled);
      for (const child of bar.children) child.tabIndex = child === first ? 0 : -1;
    }
    if (!focused) return;
    const next = focused.children[place] ?? focused.lastChild ?? bars.hand.lastChild;
    (next && !next.disabled ? next : bars.tools.lastChild).focus({ preventScroll: true });
  }

  const board = make("div", { className: "mj-board" }, bars.tools, table, bars.hand, words, bars.calls);
  takeKeys(board, (target) => target.click());
  el.append(board);
  model.on("change:shown", draw);
  draw();
  return () => model.off("change:shown", draw);
}

export default { render };
