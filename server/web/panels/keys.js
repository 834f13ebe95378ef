/**
 * Keeps Delete and Backspace from the views, which listen on the window, unless the stage was the
 * last part of the page to be clicked or given the focus.
 * @param {HTMLElement} stage
 */
export function keepDeleteKeysOnStage(stage) {
  let onStage = true;
  for (const type of ['pointerdown', 'focusin']) {
    addEventListener(type, ({ target }) => {
      onStage = target instanceof Node && stage.contains(target);
    }, { capture: true });
  }
  document.addEventListener('keydown', (event) => {
    if (!onStage && (event.key === 'Delete' || event.key === 'Backspace')) event.stopPropagation();
  });
}
