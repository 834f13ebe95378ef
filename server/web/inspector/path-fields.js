// The fields of splines and routes, and of the places on them.

import { enumOptions, nameOptions, WHOLE } from './fields.js';

/** @import {Asset, Kind, Spline, SplineKind} from '../messages.js' */
/** @import {Fields} from './fields.js' */

/** @type {Kind[]} */
export const PATHS = ['spline', 'route'];
export const AXES = ['x', 'y', 'z', 'w'];
const KINDS = enumOptions('CATMULL_ROM LINEAR QUADRATIC CUBIC BEZIER HERMITE BSPLINE');

/**
 * A path, and those that it is made of.
 * @param {Fields} fields
 * @param {Asset | undefined} path
 * @returns {Asset[]}
 */
function pathsIn({ sheet: { catalog } }, path) {
  const found = new Set(path ? [path] : []);
  for (const { name, route } of found) {
    for (const leg of route?.legs ?? []) {
      const part = catalog.get(catalog.resolve(name, leg.spline));
      if (part) found.add(part.spec);
    }
  }
  return [...found];
}

/** @type {(fields: Fields, path: Asset | undefined) => string[]} */
const markersOn = (fields, path) => pathsIn(fields, path)
  .flatMap(({ spline, route }) => (spline ?? route)?.markers ?? []).map(({ name }) => name);

/** @param {Spline | undefined} spline */
function channelsOf(spline) {
  const names = new Set();
  for (const { channels } of spline?.points ?? []) for (const name in channels) names.add(name);
  return [...names].sort();
}

/** @type {(fields: Fields, path: Asset | undefined) => string[]} */
export const channelsOn = (fields, path) =>
  pathsIn(fields, path).flatMap(({ spline }) => channelsOf(spline));

/**
 * A place as a distance, a point or a marker.
 * @param {Fields} fields
 * @param {string} label
 * @param {Asset | undefined} path What it is on. Unset offers no markers.
 * @param {'' | 'from_' | 'to_'} [prefix] Of its fields.
 */
export function placeFields(fields, label, path, prefix = '') {
  const [distance, point, marker] = ['distance', 'point', 'marker'].map((key) => prefix + key);
  const { value } = fields;
  const markers = markersOn(fields, path);
  // A stop always has a `point`, and the start of a range always a distance.
  const order = prefix ? ['marker', 'point', 'distance'] : ['marker', 'distance', 'point'];
  const form = order.find((key) => (value[prefix + key] ?? '') !== '') ?? order[2];
  const blank = { [distance]: undefined, [point]: undefined, [marker]: undefined };
  const starts = {
    distance: { [distance]: prefix === 'to_' ? undefined : 0 },
    point: { [point]: 0 },
    marker: { [marker]: markers[0] },
  };
  const forms = ['distance', 'point', ...(markers.length > 0 ? ['marker'] : [])];
  const by = fields.cell('choice', `${prefix}place`, `${label} by`, {
    value: form,
    options: nameOptions(forms),
    write: (holder, /** @type {keyof starts} */ key) => ({ ...holder, ...blank, ...starts[key] }),
  });
  const end = prefix === 'to_' && form === 'distance' ? { optional: true, placeholder: 'end' } : {};
  const place = form === 'marker'
    ? fields.cell('choice', marker, `${label} marker`, { options: nameOptions(markers) })
    : fields.cell('number', prefix + form, `${label} ${form}`, form === 'point' ? WHOLE : end);
  fields.row(label, [by, place], 'place');
}

/**
 * The stretch of a leg or of a mover.
 * @param {Fields} fields
 * @param {Asset | undefined} path
 */
export function rangeFields(fields, path) {
  placeFields(fields, 'From', path, 'from_');
  placeFields(fields, 'To', path, 'to_');
  fields.check('reverse', 'Reverse');
}

/** @param {Fields} fields Of a spline or a route. */
function markerFields(fields) {
  fields.list('markers', 'Marker', (marker) => {
    marker.text('name', 'Name');
    placeFields(marker, 'At', undefined);
  }, { make: ({ length }) => ({ name: `marker${length + 1}`, distance: 0 }) });
}

/** @param {Fields} route */
export function routeFields(route) {
  route.check('closed', 'Closed');
  route.list('legs', 'Leg', (leg) => {
    leg.reference('spline', 'Spline', PATHS);
    rangeFields(leg, leg.named(leg.value.spline));
  }, { ordered: true, make: (legs) => nextLeg(route, legs.at(-1)) });
  markerFields(route);
}

/**
 * A leg that begins where `last` ends: the rest of its spline, or else the way back.
 * @param {Fields} route
 * @param {import('../messages.js').Leg | undefined} last
 */
function nextLeg(route, last) {
  if (!last) return { spline: route.firstAsset(PATHS) };
  const { spline, to_distance, to_point, to_marker, reverse } = last;
  if (reverse || !(to_marker || (to_point ?? to_distance) !== undefined)) {
    return { ...last, reverse: !reverse };
  }
  return { spline, from_distance: to_distance, from_point: to_point, from_marker: to_marker };
}

/**
 * Asks where the stored spline is at its points, and which way it goes there.
 * @param {Fields} fields
 * @param {Spline} spline
 * @param {number[]} indices
 * @returns {Promise<{positions: number[][], tangents: number[][]}>}
 */
async function sampledAt({ sheet: { api, spec } }, spline, indices) {
  const target = { asset: { name: spec.name, spline } };
  const query = { target, axis: 'U', at: indices, columns: ['VALUE', 'TANGENT'] };
  const [{ samples, problem }] = (await api.call('Sample', { queries: [query] })).results;
  if (problem) throw new Error(problem.message);
  const size = samples.dimensions;
  const [positions, tangents] = [samples.value, samples.tangent].map((column) =>
    indices.map((_, i) => column.slice(i * size, (i + 1) * size)));
  return { positions, tangents };
}

/**
 * Only HERMITE has tangents. It gets those of a CATMULL_ROM spline through the same points.
 * @param {Fields} fields
 * @param {Spline} spline
 * @param {SplineKind} kind
 */
async function withKind(fields, spline, kind) {
  if (kind === spline.kind) return spline;
  const points = spline.points.map((point) => ({ ...point, tangent: [] }));
  if (kind !== 'HERMITE') return { ...spline, kind, points };
  const smooth = { ...spline, kind: /** @type {SplineKind} */ ('CATMULL_ROM'), points };
  const { tangents } = await sampledAt(fields, smooth, [...points.keys()]);
  const aimed = points.map((point, i) => ({ ...point, tangent: tangents[i] }));
  return { ...spline, kind, points: aimed };
}

/**
 * @param {Fields} fields Of a spline.
 * @param {Spline} [spline]
 * @returns {number}
 */
function dimensionsOf(fields, spline = fields.value) {
  const free = spline.points.find(({ position }) => position?.length > 0);
  if (free) return free.position.length;
  const hosts = pathsIn(fields, fields.named(spline.points[0]?.on?.spline));
  const host = hosts.flatMap((path) => path.spline?.points ?? []).find(({ on }) => !on);
  return host?.position.length ?? 2;
}

/**
 * @param {Fields} spline
 * @param {number} index
 */
export function pointFields(spline, index) {
  const point = spline.at('points', index);
  const axes = AXES.slice(0, dimensionsOf(spline));
  if (!point.value.on) point.vector('position', 'Position', axes);
  if (spline.value.kind === 'HERMITE') point.vector('tangent', 'Tangent', axes);
  if (axes.length === 2 || axes.length === 3) {
    point.row('Widths', ['left', 'right'].map((side) =>
      point.cell('number', `width_${side}`, `Width ${side}`,
        { optional: true, placeholder: side })));
  }
  if (axes.length === 3) point.angle('roll', 'Roll', 'none');
  point.check('on', 'Junction', {
    value: Boolean(point.value.on),
    write: async (holder, wanted) => {
      const on = wanted ? { spline: point.firstAsset(PATHS), distance: 0 } : undefined;
      return { ...holder, on, position: on ? [] : await placeOf(point, holder.on) };
    },
  });
  if (point.value.on) {
    const junction = point.at('on');
    junction.reference('spline', 'On', PATHS);
    placeFields(junction, 'At', junction.named(junction.value.spline));
    junction.check('corner', 'Corner');
  }
  point.map('channels', 'channel', 'number');
}

/**
 * Where a junction is: at the start of a line that begins with it.
 * @param {Fields} point
 * @param {import('../messages.js').Junction} on
 */
async function placeOf(point, on) {
  const line = /** @type {Spline} */ ({ kind: 'LINEAR', points: [{ on }, { on }] });
  return (await sampledAt(point, line, [0])).positions[0];
}

/**
 * @param {Fields} spline
 * @param {boolean} listsPoints
 */
export function splineFields(spline, listsPoints) {
  const { kind, closed, stepped_channels } = spline.value;
  const dimensions = dimensionsOf(spline);
  spline.choice('kind', 'Kind', KINDS, { write: (holder, to) => withKind(spline, holder, to) });
  spline.check('closed', 'Closed');
  spline.choice('dimensions', 'Dimensions', nameOptions(['1', '2', '3', '4']), {
    value: String(dimensions),
    write: (/** @type {Spline} */ holder, count) => {
      const resized = (/** @type {number[]} */ values) =>
        (values.length > 0 ? AXES.slice(0, Number(count)).map((_, i) => values[i] ?? 0) : values);
      const points = holder.points.map((point) =>
        ({ ...point, position: resized(point.position), tangent: resized(point.tangent) }));
      return { ...holder, points };
    },
  });
  if (kind === 'CATMULL_ROM') {
    spline.optional('alpha', 'Alpha', '0.5');
    spline.optional('tangent_scale', 'Tangent scale', '1');
    if (!closed) spline.choice('ends', 'Ends', enumOptions('MIRROR REPEAT'));
  }
  if (dimensions === 3) {
    spline.choice('framing', 'Framing', enumOptions('UPRIGHT MINIMAL_TWIST NEVER_INVERTED'));
  }
  for (const name of new Set([...channelsOf(spline.value), ...stepped_channels])) {
    spline.check(`stepped_channels["${name}"]`, `Step ${name}`, {
      value: stepped_channels.includes(name),
      write: (/** @type {Spline} */ holder, stepped) => {
        const others = holder.stepped_channels.filter((each) => each !== name);
        return { ...holder, stepped_channels: stepped ? [...others, name] : others };
      },
    });
  }
  markerFields(spline);
  if (listsPoints) spline.list('points', 'Point', (_, i) => pointFields(spline, i), { page: 1 });
}
