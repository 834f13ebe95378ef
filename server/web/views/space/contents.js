// Which assets a spatial view shows: its own, what that depends on, and the rest of its folder.

import { clockOf, leaderOf, named, partsOf, waitsToPlay } from '../../assets.js';
import { folderOf } from '../../edits/references.js';
import { courseOf, dimensionsOf, pathOf, pathsUnder } from './paths.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('../view.js').Catalog} Catalog */

/** In place of a mover's name: all that a rig with `framing` can hold. No asset has this name. */
export const GROUP = '/';

const MOST_OTHER_SPLINES = 200;
const MOST_OTHER_MOVERS = 5000;
const MOST_OTHER_DOLLIES = 20;
const MOST_FRAMED = 32;
/** The files of SVG, Tiled and Godot, whose 2D coordinates have Y down. */
const Y_DOWN_SOURCE = /\.(svg|tmx|tmj|tscn|tres)$/i;

/** @param {string} name */
export const leafOf = (name) => name.slice(name.lastIndexOf('/') + 1);

/**
 * The movers that a rig follows: the chosen one, that of its label, or else those of its folder.
 * @param {Catalog} catalog
 * @param {Asset} rig
 * @param {Asset[]} followable
 * @param {string} [chosen]
 */
function followedBy(catalog, rig, followable, chosen) {
  const wanted = chosen === GROUP ? [] : [chosen, named(catalog, rig, rig.labels.follows)?.name];
  const one = wanted.map((name) => followable.find((spec) => spec.name === name)).find(Boolean);
  if (one) return [one];
  const near = followable.filter((spec) => folderOf(spec.name) === folderOf(rig.name));
  if (!rig.camera_rig?.framing) return near.slice(0, 1);
  // One bake plays them all, by one clock.
  const playing = near.filter((spec) => !waitsToPlay(catalog, spec));
  return playing
    .filter((spec) => clockOf(catalog, spec) === clockOf(catalog, playing[0]))
    .slice(0, MOST_FRAMED);
}

/**
 * @param {Catalog} catalog
 * @param {string} name
 * @param {string} [chosen] The mover that the user has chosen for a rig to follow, or GROUP.
 */
export function contentsOf(catalog, name, chosen) {
  const asset = catalog.get(name)?.spec;
  const rig = asset?.camera_rig;
  const dolly = asset?.dolly && asset;
  const dimensions = dimensionsOf(catalog, asset) ?? 2;
  const alike = [...catalog.all()]
    .map((stored) => stored.spec)
    .filter((spec) => dimensionsOf(catalog, spec) === dimensions);
  const near = (/** @type {Asset} */ spec) => folderOf(spec.name) === folderOf(name);

  const followable = rig ? alike.filter((spec) => spec.mover) : [];
  const followed = asset && rig ? followedBy(catalog, asset, followable, chosen) : [];
  const subject = dolly && named(catalog, dolly, dolly.dolly?.look_at);
  const carrier = dolly && named(catalog, dolly, dolly.dolly?.mover);
  const lead = asset?.mover ? asset : (followed.at(0) ?? carrier);
  const path = pathOf(catalog, lead ?? asset);
  const under = path ? pathsUnder(catalog, path) : [];
  const watched = pathsUnder(catalog, pathOf(catalog, subject));
  const raced = watched.at(0) ?? path;
  const course = raced && courseOf(catalog, raced);
  const ground = under.find((spec) => spec.spline);

  const others = alike.filter((spec) => spec !== lead && spec !== path);
  const riders = others.filter((spec) => {
    const own = spec.mover && pathOf(catalog, spec);
    return own && (own === path || courseOf(catalog, own) === course);
  });
  const featured = [lead, subject?.mover && subject].filter((spec) => spec !== undefined);
  const nearby = [...followed, ...riders, ...others.filter((spec) => spec.mover && near(spec))];
  const hosts = path?.spline ? partsOf(path).map((host) => catalog.get(host)?.spec) : [];
  const splines = new Set([
    ...under,
    ...watched,
    ...hosts.flatMap((host) => pathsUnder(catalog, host)),
    ...others.filter((spec) => spec.spline && near(spec)),
  ]);
  const dollies = others.filter((spec) => spec.dolly && (near(spec) || spec === dolly));
  const sourceY = Y_DOWN_SOURCE.test(ground?.source ?? '') ? 'down' : undefined;
  const folderY = folderOf(name) && alike.find((spec) => near(spec) && spec.labels.y)?.labels.y;
  const y = [asset, lead, path, ground].find((spec) => spec?.labels.y)?.labels.y ?? sourceY;
  return {
    rig,
    dolly,
    dimensions,
    /** The spline or route that the view is about. */
    path,
    /** `path`, and the routes and splines that it is made of. */
    under,
    /** The mover that the view is about. */
    lead,
    /** The mover that `lead` has its timing from: itself, unless it is a carriage. */
    head: lead && leaderOf(catalog, lead),
    /** What a dolly looks at, and the paths under that. */
    subject,
    watched,
    /** The movers that a rig follows. */
    followed,
    followable,
    yDown: (y ?? folderY) === 'down',
    splines: [...splines]
      .filter((spec) => spec.spline && spec !== path)
      .slice(0, MOST_OTHER_SPLINES),
    movers: [...new Set([...featured, ...nearby.slice(0, MOST_OTHER_MOVERS)])],
    dollies: [...new Set([...(dolly ? [dolly] : []), ...dollies.slice(0, MOST_OTHER_DOLLIES)])],
    /** What the running order is counted on. */
    course,
    /** The other movers on the same path, or on routes round the same circuit. */
    riders: new Set(riders),
  };
}

/** @typedef {ReturnType<typeof contentsOf>} Contents */
