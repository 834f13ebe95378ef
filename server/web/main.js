// Puts the page together, and passes each change to the parts that it concerns.

import { Access } from './access.js';
import { Api } from './api.js';
import { clockOf, MAIN_CLOCK, partsOf } from './assets.js';
import { Catalog } from './catalog.js';
import { newNameOf } from './edits/references.js';
import { Ghosts } from './ghosts.js';
import { connect } from './live/connection.js';
import { AssetActions } from './panels/asset-actions.js';
import { Details } from './panels/details.js';
import { EditStatus } from './panels/edit-status.js';
import { foldable } from './panels/folding.js';
import { Header } from './panels/header.js';
import { History } from './panels/history.js';
import { acceptFiles } from './panels/import-files.js';
import { Inspector } from './panels/inspector.js';
import { keepDeleteKeysOnStage } from './panels/keys.js';
import { Notices } from './panels/notices.js';
import { Replicas } from './panels/replicas.js';
import { Settings } from './panels/settings.js';
import { Transport } from './panels/transport.js';
import { Tree } from './panels/tree.js';
import { Preview } from './preview.js';
import { Publisher } from './publisher.js';
import { firstChoice, linkTo, select, selectedName } from './selection.js';
import { Stage } from './stage.js';
import { Time } from './time.js';

/** @import {Evaluator} from './live/evaluator.js' */
/** @import {Status} from './panels/replicas.js' */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const api = new Api();
const catalog = new Catalog();
const time = new Time(catalog);
const notices = new Notices(part('notices'));
const { report } = notices;
const settings = new Settings(part('settings'));
const publisher = new Publisher({ api, catalog, notices, settings, time });
const preview = new Preview({ catalog, serverMs: time.serverMs, report });
const ghosts = new Ghosts({ api, catalog, report });

const header = new Header(part('header'), part('offline'));
new EditStatus(part('edit-status'), publisher);
const access = new Access(api);
const actions = new AssetActions({ catalog, publisher });
const chooseFiles = acceptFiles({ api, catalog, publisher }, notices);
const tree = new Tree(part('assets'), catalog, { create: () => actions.create(), chooseFiles });
const inspector = new Inspector(part('inspector'),
  { api, catalog, edit: publisher.edit, dismiss: () => notices.clear('error') }, actions);
const details = new Details(part('details'));
const historyPanel = new History(part('history'), { api, catalog, ghosts, publisher, report });
const replicas = new Replicas(part('replicas'), api);
const transport = new Transport(part('transport'), { time, publisher, notices });
const stage = new Stage(part('stage'), {
  api, catalog, time, select, report,
  evaluator: () => /** @type {Evaluator} */ (api.evaluator),
  preview: preview.show,
  previewed: () => preview.current,
  ghost: ghosts.of,
  ghostRevision: ghosts.revisionOf,
  edit: publisher.edit,
  create: publisher.create,
  remove: publisher.remove,
  refuse: publisher.refuse,
  prepare: publisher.prepare,
  describe: details.describe,
  inspect: inspector.inspect,
  playsBy: (name) => {
    panelsStale ||= name !== timedBy;
    timedBy = name;
  },
});
foldable(part('history'), false);
for (const id of ['settings', 'replicas']) foldable(part(id), innerHeight < 700);
keepDeleteKeysOnStage(part('stage'));

/** @type {string | undefined} */
let shownName;
/** @type {string | undefined} The mover that the shown rig follows. */
let timedBy;
let shownRevision = -1;
let connected = false;
let panelsStale = false;

/** A hidden page only keeps its catalog, and catches up when it is next seen. */
function refresh() {
  if (document.hidden || catalog.revision < 0) return;
  const choice = !selectedName() && firstChoice(Array.from(catalog.all(), ({ spec }) => spec));
  if (choice) history.replaceState(null, '', linkTo(choice));
  const name = selectedName();
  if (name !== shownName) {
    ghosts.reset();
    notices.clear();
  }
  // A view says again what it still cannot show.
  if (catalog.revision !== shownRevision) notices.clear('display');
  shownRevision = catalog.revision;
  shownName = name;
  stage.show(name);
  panelsStale = true;
}

/** Runs at most once a frame, however fast revisions come. */
function refreshPanels() {
  const name = shownName ?? '';
  const stored = catalog.get(name);
  header.show(stored?.spec, catalog.revision);
  tree.show(name);
  access.show(name);
  document.body.classList.toggle('read-only', access.readOnly);
  inspector.show(name, Boolean(stored));
  details.show(stored);
  historyPanel.show(name);
  const timed = catalog.get(timedBy ?? name);
  transport.show(timed ? clockOf(catalog, timed.spec) : MAIN_CLOCK);
}

async function frame() {
  requestAnimationFrame(frame);
  await preview.frame();
  if (panelsStale) refreshPanels();
  panelsStale = false;
  transport.frame();
  stage.frame();
}

ghosts.onChange = refresh;
replicas.onStatus = (/** @type {Status} */ status) =>
  historyPanel.forgetBefore(Number(status.oldest_revision));
access.onChange = refresh;
/** @type {(parts: import('./edits/gesture.js').Part[], reversal?: string) => void} */
publisher.onEdit = (parts, reversal) => {
  historyPanel.follow(parts[0].name);
  const stored = catalog.get(shownName ?? '');
  const inView = [shownName, ...(stored ? partsOf(stored.spec) : [])];
  notices.clear('info');
  if (reversal && !parts.some(({ name }) => inView.includes(name))) {
    notices.show('info', reversal, `That was in ${parts[0].name}.`);
  }
};
addEventListener('hashchange', refresh);
document.addEventListener('visibilitychange', refresh);

connect({
  ready(evaluator) {
    api.evaluator = evaluator;
    time.follow(evaluator);
  },
  delivered(delivery) {
    // A rename takes the view along, whoever made it.
    const renamed = newNameOf(catalog, selectedName(), delivery);
    if (renamed) history.replaceState(null, '', linkTo(renamed));
    catalog.apply(delivery);
    if (delivery.snapshot) ghosts.reset();
    // Revisions come only from a server that can be reached, even before the replica has caught up.
    api.setReachable(true);
    preview.refresh();
    publisher.update(connected);
    refresh();
  },
  status(status) {
    connected = status.connected;
    api.setReachable(connected);
    header.showConnection(status);
    replicas.poll();
    access.forget();
    publisher.update(connected);
    refresh();
  },
});
requestAnimationFrame(frame);
