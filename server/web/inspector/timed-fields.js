// The fields of tracks, frame tracks and sequences.

import { enumOptions, nameOptions, WHOLE } from './fields.js';
import { AXES } from './path-fields.js';

/** @import {FrameTrack, Kind, Track} from '../messages.js' */
/** @import {Fields} from './fields.js' */

export const EASES = enumOptions('QUAD CUBIC QUART QUINT SINE EXPO CIRC BACK ELASTIC BOUNCE'
  .replace(/\w+/g, '$&_IN $&_OUT $&_IN_OUT'));
const INTERPS = enumOptions('LINEAR STEP EASED CUBIC HERMITE');
const CELL = { ...WHOLE, least: -(2 ** 31) };
/** @type {Kind[]} */
const CLIPS = ['mover', 'track', 'frame_track', 'dolly'];

/**
 * A quaternion with one value replaced, and the others scaled so that its length is 1.
 * @param {number[]} values
 * @param {number} index
 * @param {number} wanted
 */
function turned(values, index, wanted) {
  if (Math.abs(wanted) > 1) throw new Error("A rotation's values are from -1 to 1.");
  let others = values.with(index, 0);
  // Nothing says which way to turn, so it is about Y.
  if (Math.hypot(...others) === 0) others = others.with(index === 3 ? 1 : 3, 1);
  const scale = Math.sqrt(1 - wanted ** 2) / Math.hypot(...others);
  return others.map((other) => other * scale).with(index, wanted);
}

/** @param {Fields} fields Of anything that plays by a clock. */
export function playFields(fields) {
  fields.choice('wrap', 'Wrap', enumOptions('CLAMP LOOP PING_PONG'));
  fields.reference('clock', 'Plays by', ['clock'], 'main');
  fields.check('wait_to_play', 'Wait to play');
}

/** @param {Fields} fields */
function bindingFields(fields) {
  const drives = fields.at('drives');
  drives.text('node', 'Drives node', { placeholder: 'whatever plays it' });
  drives.text('property', 'Property', { placeholder: 'such as translation' });
}

/**
 * @param {Fields} fields
 * @param {number} startMs
 */
function markerFields(fields, startMs = 0) {
  fields.list('markers', 'Marker', (marker) => {
    marker.text('name', 'Name');
    marker.number('time_ms', 'Time ms');
  }, { make: ({ length }) => ({ name: `marker${length + 1}`, time_ms: startMs }) });
}

/**
 * @param {import('../views/view.js').Api} api
 * @param {Track} track
 * @param {number} index
 * @param {number} timeMs
 */
async function retimed(api, track, index, timeMs) {
  for (const side of [-1, 1]) {
    const limitMs = track.keys[index + side]?.time_ms;
    if (side * timeMs > side * limitMs) {
      throw new Error(`Key ${index} cannot pass key ${index + side}, which is at ${limitMs} ms.`);
    }
  }
  const target = { asset: { track: { ...track, clock: '' } } };
  const moves = [{ key: index, time_ms: timeMs }];
  const { asset } = await api.call('Reshape', { target, move_keys: { moves } });
  return { ...track, keys: asset.track.keys, markers: asset.track.markers };
}

/**
 * @param {Fields} track
 * @param {number} index
 */
export function keyFields(track, index) {
  const key = track.at('keys', index);
  const { value, interp, time_ms } = key.value;
  track.number(`keys[${index}].time_ms`, 'Time ms',
    { value: time_ms, write: (holder, timeMs) => retimed(track.sheet.api, holder, index, timeMs) });
  const axes = AXES.slice(0, value.length);
  key.vector('value', 'Value', axes, { put: track.value.rotation ? turned : undefined });
  key.choice('interp', 'Interp', INTERPS, {
    write: (holder, to) => (to === holder.interp ? holder
      : { ...holder, interp: to, ease: to === 'EASED' ? 'SINE_IN_OUT' : 'NONE' }),
  });
  if (interp === 'EASED') key.choice('ease', 'Ease', EASES);
  for (const [side, owner] of /** @type {const} */ ([['in', index - 1], ['out', index]])) {
    if (track.value.keys[owner]?.interp !== 'HERMITE') continue;
    key.vector(`${side}_slope`, `Slope ${side}`, axes, { unset: [0, 0, 0, 0] });
    key.optional(`${side}_weight`, `Weight ${side}`, '1/3');
  }
}

/**
 * @param {Fields} track
 * @param {boolean} listsKeys
 */
export function trackFields(track, listsKeys) {
  const [first] = track.value.keys;
  playFields(track);
  track.check('smooth_loop', 'Smooth loop');
  if (!track.value.rotation) {
    track.choice('values', 'Values', nameOptions(['1', '2', '3', '4']), {
      value: String(first.value.length),
      write: (/** @type {Track} */ holder, count) => {
        const resized = (/** @type {number[]} */ values) =>
          (values.length > 0 ? AXES.slice(0, Number(count)).map((_, i) => values[i] ?? 0) : values);
        const keys = holder.keys.map(({ value, in_slope, out_slope, ...key }) => ({
          ...key, value: resized(value), in_slope: resized(in_slope), out_slope: resized(out_slope),
        }));
        return { ...holder, keys };
      },
    });
  }
  if (first.value.length === 4) track.check('rotation', 'Rotation');
  bindingFields(track);
  markerFields(track, first.time_ms);
  if (listsKeys) track.list('keys', 'Key', (_, i) => keyFields(track, i), { page: 1 });
}

/** @param {Fields} track */
export function frameTrackFields(track) {
  playFields(track);
  bindingFields(track);
  track.either('cells', 'Cells', track.value.strip ? 'a strip' : 'single frames', {
    'a strip': (/** @type {FrameTrack} */ { strip, frames }) => ({
      strip: strip ??
        { first: frames[0].index, count: frames.length, frame_ms: frames[0].duration_ms },
    }),
    'single frames': (/** @type {FrameTrack} */ { strip, frames }) => ({
      frames: !strip ? frames : Array.from({ length: strip.count },
        (_, i) => ({ index: strip.first + i, duration_ms: strip.frame_ms })),
    }),
  }, ['strip', 'frames']);
  if (track.value.strip) {
    const strip = track.at('strip');
    strip.number('first', 'First cell', CELL);
    strip.number('count', 'Count', WHOLE);
    strip.number('frame_ms', 'Frame ms');
  } else {
    track.list('frames', 'Frame', (frame) => frame.row('Cell, ms', [
      frame.cell('number', 'index', 'Cell', CELL),
      frame.cell('number', 'duration_ms', 'Duration ms'),
    ]), {
      ordered: true,
      make: (frames) =>
        ({ duration_ms: 100, ...frames.at(-1), index: frames.at(-1)?.index + 1 || 0 }),
    });
  }
  markerFields(track);
}

/**
 * A sequence with one node renamed, also where its nodes, clips and cuts name it.
 * @param {any} sequence
 * @param {string} from
 * @param {string} to
 */
function withNodeName({ nodes, clips, cuts, ...rest }, from, to) {
  /** @type {(holder: any, key: string) => any} */
  const renamed = (holder, key) => (holder?.[key] === from ? { ...holder, [key]: to } : holder);
  return {
    ...rest,
    nodes: nodes.map((/** @type {any} */ node) => renamed(renamed(node, 'name'), 'parent')),
    clips: clips.map((/** @type {any} */ clip) =>
      ({ ...clip, drives: renamed(clip.drives, 'node') })),
    cuts: cuts.map((/** @type {any} */ cut) => renamed(cut, 'camera')),
  };
}

/**
 * @param {Fields} sequence
 * @param {number} index
 * @param {string[]} names Of all nodes.
 */
function nodeFields(sequence, index, names) {
  const node = sequence.at('nodes', index);
  const { name, parent, translation, rotation, scale } = node.value;
  sequence.text(`nodes[${index}].name`, 'Name',
    { value: name, write: (holder, to) => withNodeName(holder, name, to) });
  // No name is the thing that plays the sequence, which is not the same as no parent.
  const others = names.filter((each) => each !== name);
  node.choice('parent', 'Parent', [['', 'none'], ...others.map((each) =>
    /** @type {[string, string]} */ ([`/${each}`, each || 'whatever plays it']))], {
    value: parent === undefined ? '' : `/${parent}`,
    write: (holder, to) => ({ ...holder, parent: to ? to.slice(1) : undefined }),
  });
  const axes = (/** @type {number[] | undefined} */ values) => AXES.slice(0, values?.length || 3);
  node.vector('translation', 'Translation', axes(translation), { unset: [0, 0, 0] });
  if (rotation?.length === 1) {
    node.vector('rotation', 'Rotation', ['radians'], { unset: [0] });
  } else {
    node.vector('rotation', 'Rotation', AXES, { unset: [0, 0, 0, 1], put: turned });
  }
  node.vector('scale', 'Scale', axes(scale), { unset: [1, 1, 1] });
  node.part('camera', 'Camera', () => ({}), (lens) => {
    lens.angle('fov', 'Field of view', '50');
    lens.optional('near_plane', 'Near plane', "the game's");
    lens.optional('far_plane', 'Far plane', "the game's");
    lens.optional('aspect', 'Aspect', "the game's");
    lens.optional('height', 'Ortho height', 'perspective');
  });
}

/** @param {Fields} sequence */
export function sequenceFields(sequence) {
  /** @type {{nodes: {name: string, camera?: object}[], clips: import('../messages.js').Clip[]}} */
  const { nodes, clips } = sequence.value;
  /** @type {(clip: import('../messages.js').Clip) => string} */
  const nodeOf = ({ asset, drives }) => {
    const { track, frame_track } = sequence.named(asset) ?? {};
    return drives?.node || (track ?? frame_track)?.drives?.node || '';
  };
  const names = nodes.map(({ name }) => name);
  const cameras = [
    ...nodes.filter(({ camera }) => camera).map(({ name }) => name),
    ...clips.filter(({ asset }) => sequence.named(asset)?.dolly).map(nodeOf),
  ];
  playFields(sequence);
  sequence.optional('duration_ms', 'Duration ms', 'until all ends');
  sequence.list('clips', 'Clip', (clip) => {
    clip.reference('asset', 'Asset', CLIPS);
    bindingFields(clip);
    clip.number('start_ms', 'Start ms');
    clip.optional('duration_ms', 'Duration ms', "the asset's");
    clip.optional('from_ms', 'From ms', 'its start');
    clip.optional('rate', 'Rate', '1');
  }, {
    page: 4,
    make: () => {
      const asset = sequence.firstAsset(CLIPS);
      const { track } = sequence.named(asset) ?? {};
      const property = track && !track.drives?.property ? 'value' : '';
      const node = names.at(0) ?? asset.slice(asset.lastIndexOf('/') + 1);
      return { asset, start_ms: 0, drives: { node, property } };
    },
  });
  sequence.list('cuts', 'Cut', (cut) => {
    cut.number('time_ms', 'Time ms');
    cut.choice('camera', 'Camera', nameOptions(cameras));
  }, {
    make: (cuts) => {
      if (cameras.length === 0) throw new Error('Add a clip of a dolly, or a camera node, first.');
      return { time_ms: cuts.length > 0 ? cuts.at(-1).time_ms + 1000 : 0, camera: cameras[0] };
    },
  });
  markerFields(sequence);
  sequence.list('nodes', 'Node', (_, i) => nodeFields(sequence, i, names), {
    page: 2,
    // A list of nodes must have every node that a clip drives.
    make: ({ length }) => {
      const missing = [...new Set(clips.map(nodeOf))].filter((name) => !names.includes(name));
      return missing.length > 0 ? missing.map((name) => ({ name })) : { name: `node${length + 1}` };
    },
  });
}
