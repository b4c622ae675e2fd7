function render({ model, el }) {
  const { label, art } = model.get("fixed");
  const row = toolbar("mj-held", label);
  takeKeys(row, (button) => button.click());

  function mark() {
    model.get("names").forEach((name, place) => {
      row.children[place].ariaPressed = String(name === model.get("value"));
    });
  }

  function draw() {
    const buttons = model.get("names").map((name, place) => {
      const [ariaLabel, src] = art[name];
      const onclick = () => (model.set("value", name), model.save_changes());
      const tabIndex = place ? -1 : 0;
      return make("button", { ariaLabel, onclick, tabIndex }, make("img", { src, alt: "" }));
    });
    row.replaceChildren(...buttons);
    mark();
  }

  model.on("change:names", draw);
  model.on("change:value", mark);
  draw();
  el.append(make("div", { className: "mj-picker" }, label, row));
}

export default { render };
