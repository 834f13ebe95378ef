// The rows of the history. A row is reused while it looks the same, so whatever its buttons act on
// must show in its attributes.

import { button, html } from '../dom.js';
import { formatInstant } from '../readings.js';
import { editOf } from '../revisions.js';
import { linkTo } from '../selection.js';

/** @import {Change, Commit} from '../messages.js' */

/**
 * @typedef {object} RowContext
 * @property {import('../catalog.js').Catalog} catalog
 * @property {import('../ghosts.js').Ghosts} ghosts
 * @property {import('../publisher.js').Publisher} publisher
 * @property {string} subject The asset that ghosts and rollbacks are of.
 * @property {Commit | undefined} newest Its newest edit in the list.
 * @property {boolean} everything Whether other assets are listed too.
 */

const MOST_CHANGES = 4;
const VERBS = { CHANGED: 'changed', ADDED: 'added', DELETED: 'deleted', STATE: 'set' };

/**
 * A button that makes an asset what it was at `revision`. A double click counts once.
 * @param {string} label
 * @param {{name: string, revision: number, expected: string}} target
 * @param {RowContext} context
 */
function restoreButton(label, { name, revision, expected }, { publisher }) {
  const title = `Make ${name} what it was at revision ${revision}`;
  const element = button({ title, 'data-expected': expected }, label, async (event) => {
    if (event.detail > 1) return;
    element.disabled = true;
    await publisher.restore(name, revision, expected);
    element.disabled = false;
  });
  return element;
}

/**
 * @param {Change} change
 * @param {Commit} commit
 * @param {RowContext} context
 */
function changeLine({ name, kind }, commit, context) {
  const line = html('div', { class: 'change' }, VERBS[kind],
    html('a', { href: linkTo(name) }, name));
  if (kind === 'DELETED' && !context.catalog.get(name)) {
    const target = { name, revision: Number(commit.revision) - 1, expected: '0' };
    line.append(restoreButton('Restore', target, context));
  }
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
  const { ghosts, subject } = context;
  const chosen = ghosts.shown && ghosts.chosen === revision;
  return [
    button({ 'aria-pressed': String(chosen), title: 'Draw this revision faintly' }, 'Ghost',
      () => ghosts.show(true, chosen ? undefined : revision)),
    restoreButton('Roll back', { name: subject, revision, expected: newest.revision }, context),
  ];
}

/**
 * @param {Commit} commit
 * @param {RowContext} context
 */
export function commitRow(commit, context) {
  const { revision, author, note, publish_ms } = commit;
  const edits = commit.changes.filter(({ kind }) => kind !== 'STATE');
  const own = commit.changes.filter(({ name }) => name === context.subject);
  const all = edits.length > 0 ? edits : commit.changes;
  const changes = context.everything ? all : own.filter(({ kind }) => kind === 'DELETED');
  const unlisted = changes.length - MOST_CHANGES + Number(commit.more_changes);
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
    unlisted > 0 ? html('div', { class: 'change' }, `and ${unlisted} more`) : '');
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
