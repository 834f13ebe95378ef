// The fields of camera rigs and dollies.

import { enumOptions, nameOptions } from './fields.js';
import { channelsOn, PATHS } from './path-fields.js';

/** @import {Fields} from './fields.js' */

const MODES = enumOptions('FREE X_LOCKED Y_LOCKED PLATFORM_LOCKED');
const SIZE = ['width', 'height'];
const XY = ['x', 'y'];
const XYZ = ['x', 'y', 'z'];

/**
 * A trigger is upright or level, so it is shown as a line and a stretch of that.
 * @param {Fields} trigger
 */
function triggerFields(trigger) {
  const { from, to } = trigger.value;
  const across = from[0] === to[0] ? 0 : 1;
  const along = 1 - across;
  trigger.choice('line', 'Line', [['0', 'vertical'], ['1', 'horizontal']], {
    value: String(across),
    write: (holder, axis) => (Number(axis) === across ? holder : {
      ...holder, to: holder.from.with(across, holder.from[across] + to[along] - from[along]),
    }),
  });
  /** @type {(ends: string[], axis: number) => import('./fields.js').Write} */
  const moving = (ends, axis) => (holder, value) =>
    ({ ...holder, ...Object.fromEntries(ends.map((end) => [end, holder[end].with(axis, value)])) });
  trigger.number('at', `At ${XY[across]}`,
    { value: from[across], write: moving(['from', 'to'], across) });
  trigger.row(`From, to ${XY[along]}`, ['from', 'to'].map((end) =>
    trigger.cell('number', end, `${end} ${XY[along]}`,
      { value: trigger.value[end][along], write: moving([end], along) })));
  for (const [key, label] of [['increasing', 'Increasing'], ['decreasing', 'Decreasing']]) {
    trigger.choice(key, `${label} ${XY[across]}`, [['', 'no switch'], ...MODES],
      { write: (holder, mode) => ({ ...holder, [key]: mode || undefined }) });
  }
}

/** @param {Fields} rig */
export function rigFields(rig) {
  const [width, height] = rig.value.view_size;
  rig.vector('view_size', 'View size', SIZE);
  rig.vector('box_size', 'Box size', SIZE, { unset: [0, 0] });
  rig.vector('view_offset', 'View offset', XY, { unset: [0, 0] });
  rig.number('half_life_ms', 'Half-life ms');
  rig.choice('mode', 'Mode', MODES);
  rig.number('pixel_size', 'Pixel size');
  rig.part('bounds', 'Limits', () => ({ min: [0, 0], max: [4 * width, 2 * height] }), (bounds) => {
    bounds.vector('min', 'Least', XY);
    bounds.vector('max', 'Greatest', XY);
  });
  rig.part('framing', 'Frame a group', () => ({ margin: 0 }), (framing) => {
    framing.number('margin', 'Margin');
    framing.optional('min_scale', 'Least scale', '1');
    framing.optional('max_scale', 'Greatest scale', 'no limit');
  });
  rig.list('triggers', 'Trigger', triggerFields,
    { page: 4, make: () => ({ from: [width, 0], to: [width, height], increasing: 'FREE' }) });
}

/** @param {Fields} dolly */
export function dollyFields(dolly) {
  const { mover, spline, look_at, fov_track, fov_channel } = dolly.value;
  const carrier = dolly.named(mover);
  const { catalog } = dolly.sheet;
  const rail = !carrier ? dolly.named(spline)
    : catalog.get(catalog.resolve(carrier.name, carrier.mover?.spline ?? ''))?.spec;
  const channels = channelsOn(dolly, rail);
  dolly.choice('ride', 'Rides on', dolly.assetOptions(['mover', ...PATHS]), {
    value: mover ?? spline,
    write: (holder, name) => {
      const key = dolly.named(name)?.mover ? 'mover' : 'spline';
      return { ...holder, mover: undefined, spline: undefined, [key]: name };
    },
  });
  dolly.reference('look_at', 'Looks at', ['mover', 'track'], 'a point, or ahead',
    (holder, name) => ({ ...holder, look_at: name, look_at_point: [] }));
  if (!look_at) dolly.vector('look_at_point', 'Point to look at', XYZ, { unset: [0, 0, 0] });
  dolly.vector('look_offset', 'Look offset', XYZ, { unset: [0, 0, 0] });
  dolly.either('lens', 'Lens', fov_track ? 'a track' : fov_channel ? 'a channel' : 'fixed', {
    fixed: ({ fov }) => ({ fov }),
    'a track': () => ({
      fov_track: fov_track ??
        dolly.firstAsset(['track'], ({ track }) => track?.keys[0].value.length === 1),
    }),
    'a channel': () => {
      if (channels.length === 0) throw new Error("Give the rail's points a channel first.");
      return { fov_channel: fov_channel ?? channels[0] };
    },
  }, ['fov', 'fov_track', 'fov_channel']);
  if (fov_track) dolly.reference('fov_track', 'Lens track', ['track']);
  else if (fov_channel) dolly.choice('fov_channel', 'Lens channel', nameOptions(channels));
  else dolly.angle('fov', 'Field of view', '50');
}
