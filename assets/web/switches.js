// The slide switches, and the legend that says which board they choose.

// What the cabinet gives for a position that its config does not list.
const USUAL_HOLES = 9;

export class Switches {
  #sliders = [...document.querySelectorAll("[role=switch]")];
  #shown;

  constructor(canFlip, act) {
    for (const slider of this.#sliders) {
      slider.disabled = !canFlip;
      slider.onclick = () => {
        const isOn = (one) => (one.getAttribute("aria-checked") === "true") !== (one === slider);
        const switches = this.#sliders.map((one) => Number(isOn(one))).join("");
        this.#slideTo(switches);
        act({ switches });
      };
    }
  }

  // `boards` has the number of holes for each position that the config lists.
  show(position, boards) {
    const shown = JSON.stringify([position, boards]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#slideTo(position);

    // One position for each size of board: the present one, if it is listed.
    const listed = Object.entries(boards).map(([digits, holes]) => [holes, digits]);
    const examples = new Map([[USUAL_HOLES, "other"], ...listed]);
    if (position in boards) examples.set(boards[position], position);
    const entries = [...examples].sort(([one], [other]) => one - other).map(([holes, digits]) => {
      const entry = document.createElement("li");
      entry.append(Object.assign(document.createElement("b"), { textContent: holes }), ` ${digits}`);
      entry.setAttribute("aria-current", holes === (boards[position] ?? USUAL_HOLES));
      return entry;
    });
    document.getElementById("boards").replaceChildren(...entries);
  }

  #slideTo(position) {
    this.#sliders.forEach((slider, index) => {
      slider.setAttribute("aria-checked", position[index] === "1");
    });
  }
}
