// Gives the controls of the surrounding explorer what ipywidgets and JupyterLab leave out.

function mend(explorer) {
  // Or JupyterLab takes the up and down arrows, and moves to another cell.
  for (const control of explorer.querySelectorAll("select, [role=slider]"))
    control.dataset.lmSuppressShortcuts = "true";
  // A label's tooltip would read "null".
  for (const label of explorer.querySelectorAll(".widget-label")) label.title = label.textContent;
  // A screen reader would give a slider no name, and its place for its value.
  for (const slider of explorer.querySelectorAll(".widget-slider")) {
    const handle = slider.querySelector("[role=slider]");
    const readout = slider.querySelector(".widget-readout");
    if (!handle || !readout) continue;
    handle.ariaLabel = slider.querySelector(".widget-label").textContent;
    if (handle.ariaValueText !== readout.textContent) handle.ariaValueText = readout.textContent;
    readout.contentEditable = "false"; // a number typed there would be shown, and ignored
  }
}

function render({ model, el }) {
  let timer;
  let asked = 0;
  const watch = new MutationObserver(() => mend(el.closest(".mj-explorer") ?? el));

  // The kernel answers messages in order, so the echo comes once the answer is up to date.
  function markStale(explorer) {
    explorer.classList.add("mj-stale");
    const number = ++asked;
    setTimeout(() => model.send({ number }), 50);
  }
  model.on("msg:custom", ({ number }) => {
    if (number === asked) el.closest(".mj-explorer")?.classList.remove("mj-stale");
  });

  // In a game, the second click of a double click would make the next move.
  function dropSecondClick(event) {
    if (event.detail > 1 && event.target.closest(".mj-once")) event.stopPropagation();
  }

  // A widget may be drawn before it is put in its box.
  (function start() {
    const explorer = el.closest(".mj-explorer");
    if (!explorer) return (timer = setTimeout(start, 50));
    watch.observe(explorer, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });
    mend(explorer);
    explorer.addEventListener("click", dropSecondClick, true);
    for (const type of ["change", "pointerup", "keyup"])
      explorer.addEventListener(type, () => markStale(explorer));
  })();
  return () => {
    clearTimeout(timer);
    watch.disconnect();
  };
}

export default { render };
