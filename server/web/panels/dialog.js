import { button, html } from '../dom.js';

/**
 * A question over the page. It stays open while its answer is refused, and shows why.
 * @param {object} question
 * @param {string} question.title
 * @param {(Node | string)[]} question.content
 * @param {string} question.verb The text of the button that answers it.
 * @param {() => Promise<string>} question.answer Gives why it was refused, or ''.
 */
export function ask({ title, content, verb, answer }) {
  const problem = html('p', { class: 'problem', role: 'status', hidden: true });
  const submit = html('button', { type: 'submit', class: 'primary' }, verb);
  const form = html('form', {}, html('h2', {}, title), ...content, problem,
    html('div', { class: 'buttons' }, button({}, 'Cancel', () => dialog.close()), submit));
  const dialog = html('dialog', { 'aria-label': title }, form);
  let [allowed, answering] = [true, false];
  /** @param {boolean} wanted Whether it can be answered. */
  const allow = (wanted) => {
    allowed = wanted;
    submit.disabled = answering || !allowed;
  };
  /** @param {string} text Empty for none. */
  const showProblem = (text) => {
    problem.textContent = text;
    problem.hidden = !text;
  };
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    answering = submit.disabled = true;
    showProblem(await answer());
    answering = false;
    allow(allowed);
    if (problem.hidden) dialog.close();
  });
  // The page's own keys are not for what lies behind a dialog.
  dialog.addEventListener('keydown', (event) => event.stopPropagation());
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return { element: dialog, allow, showProblem };
}

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
export function labelled(text, control) {
  control.ariaLabel = text;
  return html('label', {}, html('span', { class: 'muted' }, text), control);
}
