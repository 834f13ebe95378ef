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
  const cancel = button({}, 'Cancel', () => dialog.close());
  const form = html('form', {}, html('h2', {}, title), ...content, problem,
    html('div', { class: 'buttons' }, cancel, submit));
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
    // An edit that is on its way cannot be called back.
    [cancel.textContent, submit.textContent] = ['Close', 'Saving…'];
    showProblem(await answer());
    [cancel.textContent, submit.textContent] = ['Cancel', verb];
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
