// The two ways in which files come to be imported: a drop on the page, and a file chooser.

import { html } from '../dom.js';
import { isPicture } from '../pictures/picture-chooser.js';
import { ImportDialog } from './import-dialog.js';

/**
 * Listens for drops, and returns what opens the chooser.
 * @param {import('./import-dialog.js').Page} page
 * @param {import('./notices.js').Notices} notices
 */
export function acceptFiles(page, notices) {
  /** @type {ImportDialog | undefined} */
  let dialog;
  /** @param {Iterable<File>} given */
  const take = (given) => {
    // A sprite sheet or a level's tiles often come along with the file that describes them.
    const files = [...given].filter((file) => !isPicture(file));
    if (files.length === 0) {
      notices.show('warning', 'A picture holds no assets',
        'Drop it on the view of a path to trace over it, or of a frame track to see its cells.');
      return;
    }
    if (!dialog?.open) dialog = new ImportDialog(page);
    dialog.add(files);
  };

  const chooser = html('input', { type: 'file', id: 'import-files', multiple: true, hidden: true });
  document.body.append(chooser);
  chooser.addEventListener('change', () => {
    if (chooser.files?.length) take(chooser.files);
    chooser.value = '';
  });

  /** @param {boolean} over */
  const highlight = (over) => document.body.classList.toggle('dropping', over);
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    highlight(true);
  });
  // These come first, since a view keeps a picture's drop to itself.
  for (const type of ['dragleave', 'drop']) addEventListener(type, () => highlight(false), true);
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files);
  });
  return () => chooser.click();
}
