// What the tile picker and the board share. It is put before the script of each.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A row of buttons that is one stop for Tab; the arrow keys move within it.
function toolbar(className, ariaLabel) {
  const bar = make("div", { className, ariaLabel, role: "toolbar" });
  bar.addEventListener("focusin", (event) => {
    for (const button of bar.children) button.tabIndex = button === event.target ? 0 : -1;
  });
  bar.addEventListener("keydown", (event) => {
    const buttons = [...bar.children].filter((button) => !button.disabled);
    const at = buttons.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons.at(to % buttons.length).focus();
  });
  return bar;
}

// JupyterLab would take the arrows and Enter, and cancels Enter's usual effect even when told not to.
function takeKeys(element, onEnter) {
  element.dataset.lmSuppressShortcuts = "true";
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) onEnter(event.target);
  });
}
