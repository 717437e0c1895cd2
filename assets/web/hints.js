// Keeps the card of hints on the control that the visitor last used.

export function hintAt(control) {
  document.body.dataset.using = control;
}

export function followVisitor() {
  hintAt(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");
  addEventListener("keydown", () => hintAt("keyboard"));
  addEventListener("pointerdown", ({ pointerType }) => hintAt(pointerType === "mouse" ? "mouse" : "touch"));
}
