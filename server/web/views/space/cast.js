// Which assets a spatial view shows: its own, what that depends on, and the rest of its folder.

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('../view.js').Catalog} Catalog */

const MOST_OTHER_SPLINES = 200;
const MOST_OTHER_MOVERS = 300;
/** The files of SVG, Tiled and Godot, whose 2D coordinates have Y down. */
const Y_DOWN_SOURCE = /\.(svg|tmx|tmj|tscn|tres)$/i;

/** @param {string} name */
const folderOf = (name) => name.slice(0, name.lastIndexOf('/') + 1);

/** @param {string} name */
export const leafOf = (name) => name.slice(name.lastIndexOf('/') + 1);

/**
 * The spline that an asset is, or that it travels on.
 * @param {Catalog} catalog
 * @param {Asset | undefined} asset
 */
function pathOf(catalog, asset) {
  if (asset?.mover) return catalog.get(catalog.resolve(asset.name, asset.mover.spline))?.spec;
  return asset?.spline ? asset : undefined;
}

/**
 * @param {Catalog} catalog
 * @param {string} name
 * @param {string} [chosen] The mover that the user has chosen for a rig to follow.
 */
export function castOf(catalog, name, chosen) {
  /** @param {Asset | undefined} spec */
  const dimensionsOf = (spec) => pathOf(catalog, spec)?.spline?.points[0].position.length;
  const asset = catalog.get(name)?.spec;
  const rig = asset?.camera_rig;
  const dimensions = dimensionsOf(asset) ?? 2;
  const alike = [...catalog.all()]
    .map((stored) => stored.spec)
    .filter((spec) => dimensionsOf(spec) === dimensions);
  const near = (/** @type {Asset} */ spec) => folderOf(spec.name) === folderOf(name);

  const followable = rig ? alike.filter((spec) => spec.mover) : [];
  const label = asset?.labels.follows;
  const followed = [chosen, label && catalog.resolve(name, label), followable.find(near)?.name]
    .map((wanted) => followable.find((spec) => spec.name === wanted))
    .find(Boolean);
  const lead = asset?.mover ? asset : followed;
  const path = pathOf(catalog, lead ?? asset);

  const others = alike.filter((spec) => spec !== lead && spec !== path);
  const riders = others.filter((spec) => spec.mover && pathOf(catalog, spec) === path);
  const movers = new Set([...riders, ...others.filter((spec) => spec.mover && near(spec))]);
  const y = asset?.labels.y ?? lead?.labels.y ?? path?.labels.y;
  return {
    rig,
    dimensions,
    /** The spline that the view is about. */
    path,
    /** The mover that the view is about. */
    lead,
    followable,
    yDown: y ? y === 'down' : Y_DOWN_SOURCE.test(path?.source ?? ''),
    splines: others.filter((spec) => spec.spline && near(spec)).slice(0, MOST_OTHER_SPLINES),
    movers: [...(lead ? [lead] : []), ...[...movers].slice(0, MOST_OTHER_MOVERS)],
    riders: new Set(riders),
  };
}

/** @typedef {ReturnType<typeof castOf>} Cast */
