// The rows of the history. A row is reused while it looks the same, so whatever its buttons act on
// must show in its attributes.

import { button, html } from '../dom.js';
import { readNote } from '../edits/gesture.js';
import { restoreParts, rollbackParts } from '../edits/rollback.js';
import { formatInstant } from '../time-text.js';
import { editOf } from '../revisions.js';
import { linkTo } from '../selection.js';

/** @import {Change, Commit} from '../messages.js' */

/**
 * @typedef {object} RowContext
 * @property {import('../api.js').Api} api
 * @property {import('../catalog.js').Catalog} catalog
 * @property {import('../ghosts.js').Ghosts} ghosts
 * @property {import('../publisher.js').Publisher} publisher
 * @property {string} subject The asset that ghosts and rollbacks are of.
 * @property {Commit | undefined} newest Its newest edit in the list.
 * @property {number} oldest The oldest revision that the server keeps.
 * @property {boolean} everything Whether other assets are listed too.
 */

const MOST_CHANGES = 4;
const VERBS = { CHANGED: 'changed', ADDED: 'added', DELETED: 'deleted', STATE: 'set' };

/**
 * A button that publishes. A double click counts once.
 * @param {string} label
 * @param {import('../dom.js').Attributes} attributes
 * @param {() => Promise<unknown>} publish
 */
function publishButton(label, attributes, publish) {
  const element = button({ class: 'writes', ...attributes }, label, async (event) => {
    if (event.detail > 1) return;
    element.disabled = true;
    await publish();
    element.disabled = false;
  });
  return element;
}

/**
 * @param {Commit} commit One that deleted assets.
 * @param {RowContext} context
 * @param {string} [name] Unset means all of them.
 */
function restoreButton(commit, context, name) {
  const revision = Number(commit.revision);
  if (revision <= context.oldest) return '';
  const what = `${name ?? 'all that was'} deleted in revision ${revision}`;
  return publishButton(name ? 'Restore' : 'Restore all', { title: `Bring back ${what}` }, () =>
    context.publisher.run(`Restore ${what}`, () => restoreParts(context, revision, name)));
}

/** @type {(change: Change, context: RowContext) => boolean} */
const isGone = ({ name, kind }, { catalog }) => kind === 'DELETED' && !catalog.get(name);

/**
 * @param {Change} change
 * @param {Commit} commit
 * @param {RowContext} context
 */
function changeLine({ name, kind }, commit, context) {
  const line = html('div', { class: 'change' }, VERBS[kind],
    html('a', { href: linkTo(name) }, name));
  if (isGone({ name, kind }, context)) line.append(restoreButton(commit, context, name));
  return line;
}

/**
 * @param {Commit} commit
 * @param {RowContext} context
 */
function actions(commit, context) {
  const { catalog, subject, newest } = context;
  const edit = editOf(commit, subject);
  const present = catalog.get(subject);
  if (!edit || edit.kind === 'DELETED' || !newest || !present || present.spec.clock) return [];
  if (commit === newest) return [html('span', { class: 'current' }, 'current')];
  return waysBack(Number(commit.revision), newest, context);
}

/**
 * @param {number} revision
 * @param {Commit} newest
 * @param {RowContext} context
 */
function waysBack(revision, newest, context) {
  const { ghosts, publisher, subject } = context;
  const expected = newest.revision;
  const title = `Make ${subject} what it was at revision ${revision}`;
  const chosen = ghosts.shown && ghosts.chosen === revision;
  return [
    button({ 'aria-pressed': String(chosen), title: 'Draw this revision faintly' }, 'Ghost',
      () => ghosts.show(true, chosen ? undefined : revision)),
    publishButton('Roll back', { title, 'data-expected': expected }, () => publisher.run(
      `Roll back to revision ${revision}`,
      () => rollbackParts(context, subject, revision, expected))),
  ];
}

/**
 * @param {Commit} commit
 * @param {RowContext} context
 * @param {number} steps How many revisions it stands for: more than one for a live drag.
 */
export function commitRow(commit, context, steps) {
  const { revision, author, publish_ms } = commit;
  const note = readNote(commit).text + (steps > 1 ? ` (live, ${steps} revisions)` : '');
  const edits = commit.changes.filter(({ kind }) => kind !== 'STATE');
  const own = commit.changes.filter(({ name }) => name === context.subject);
  const all = edits.length > 0 ? edits : commit.changes;
  const changes = context.everything ? all : own.filter(({ kind }) => kind === 'DELETED');
  const unlisted = changes.length - MOST_CHANGES + Number(commit.more_changes);
  const gone = commit.changes.filter((change) => isGone(change, context));
  const offered = changes.slice(0, MOST_CHANGES).filter((change) => isGone(change, context));
  const restoreAll = gone.length > Math.min(offered.length, 1) && changes.length > 0;
  return html('li', { 'data-revision': revision },
    html('div', { class: 'byline' },
      html('span', { class: 'number' }, revision),
      html('span', { class: 'author' }, author || 'anonymous'),
      html('time', {}, formatInstant(publish_ms))),
    html('div', { class: 'what' },
      note ? html('p', { class: 'note' }, note)
        : html('p', { class: 'muted' }, context.everything ? '' : VERBS[own[0].kind]),
      ...actions(commit, context)),
    ...changes.slice(0, MOST_CHANGES).map((change) => changeLine(change, commit, context)),
    unlisted > 0 || restoreAll ? html('div', { class: 'change' },
      unlisted > 0 ? `and ${unlisted} more` : '',
      restoreAll ? restoreButton(commit, context) : '') : '');
}

/**
 * A row for what the subject was before its oldest listed edit, if the edit that made it so has
 * been compacted away. Without it, the first edit after a compaction could not be rolled back.
 * @param {import('../revisions.js').RevisionLog} log Complete.
 * @param {RowContext} context
 */
export function compactedRows({ commits, oldest }, context) {
  const { catalog, subject, newest } = context;
  const first = commits.findLast((commit) => editOf(commit, subject));
  if (!first || !newest || !catalog.get(subject)) return [];
  if (editOf(first, subject)?.kind === 'ADDED' || Number(first.revision) <= oldest) return [];
  return [html('li', { 'data-revision': oldest }, html('div', { class: 'what' },
    html('p', { class: 'muted' }, 'Oldest kept'), ...waysBack(oldest, newest, context)))];
}

/**
 * One line for a run of clock operations.
 * @param {Commit} last
 * @param {number} count
 */
export function clockRunRow(last, count) {
  const by = last.author || 'anonymous';
  return html('li', { class: 'clock-run', title: `Revision ${last.revision}: ${last.note}` },
    count === 1 ? `1 clock operation by ${by}` : `${count} clock operations, the last by ${by}`);
}
