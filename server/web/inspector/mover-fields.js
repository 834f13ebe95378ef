// The fields of a mover.

import { enumOptions, nameOptions, WHOLE } from './fields.js';
import { channelsOn, PATHS, placeFields, rangeFields, routeFields } from './path-fields.js';
import { EASES, playFields } from './timed-fields.js';

/** @import {Asset, Mover} from '../messages.js' */
/** @import {Fields} from './fields.js' */

const SPEED = 100;
const TIMINGS = ['speed', 'duration_ms', 'progress', 'drive'];

/** @param {Fields} mover */
function pathChoice(mover) {
  const { follows, route } = mover.value;
  const forms = ['a spline', 'its own route', 'behind a mover'];
  mover.choice('path', 'Goes along', nameOptions(forms), {
    value: forms[follows ? 2 : route ? 1 : 0],
    write: (/** @type {Mover} */ holder, form) => {
      const { side_offset, exit_speed, ...rest } = holder;
      if (form === forms[2]) {
        const leader = { mover: mover.firstAsset(['mover']), behind: 10 };
        return { side_offset, exit_speed, follows: holder.follows ?? leader };
      }
      const spline = holder.spline || holder.route?.legs[0].spline || mover.firstAsset(PATHS);
      const path =
        form === forms[0] ? { spline } : { route: holder.route ?? { legs: [{ spline }] } };
      const timing = holder.follows ? { speed: SPEED } : {};
      const blank = { spline: '', route: undefined, follows: undefined };
      return { ...rest, side_offset, exit_speed, ...blank, ...timing, ...path };
    },
  });
}

/**
 * @param {Fields} mover
 * @param {Asset | undefined} path
 */
function timingFields(mover, path) {
  const { speed, duration_ms, progress, drive } = mover.value;
  const present = drive ? 'drive' : progress ? 'progress track'
    : duration_ms !== undefined ? 'duration' : 'speed';
  const pace = speed ?? drive?.top_speed ?? SPEED;
  mover.either('timing', 'Timing', present, {
    speed: () => ({ speed: pace }),
    duration: () => ({ duration_ms: duration_ms ?? 2000 }),
    'progress track': () => ({
      progress: progress ??
        mover.firstAsset(['track'], ({ track }) => track?.keys[0].value.length === 1),
      ease: 'NONE',
    }),
    drive: () =>
      ({ drive: drive ?? { top_speed: pace, acceleration: pace }, ease: 'NONE', pace: 'EVEN' }),
  }, TIMINGS);
  if (present === 'speed') mover.number('speed', 'Speed');
  if (present === 'duration') mover.number('duration_ms', 'Duration ms');
  if (progress) mover.reference('progress', 'Progress', ['track']);
  if (drive) {
    const limits = mover.at('drive');
    limits.number('top_speed', 'Top speed');
    limits.number('acceleration', 'Acceleration');
    limits.optional('braking', 'Braking', 'as acceleration');
    limits.optional('cornering', 'Cornering', 'no limit');
    limits.choice('limit', 'Limit channel', nameOptions(channelsOn(mover, path), 'none'));
    return;
  }
  if (!progress) mover.choice('ease', 'Ease', [['NONE', 'none'], ...EASES]);
  mover.choice('pace', 'Pace', enumOptions('EVEN PARAMETER'));
}

/** @param {Fields} mover */
export function moverFields(mover) {
  const { follows, route, spline, wrap, repeat } = mover.value;
  const { spec } = mover.sheet;
  const path = route ? { ...spec, route } : mover.named(spline);
  pathChoice(mover);
  if (follows) {
    mover.at('follows').reference('mover', 'Leader', ['mover']);
    mover.at('follows').number('behind', 'Behind');
  } else {
    if (!route) mover.reference('spline', 'Spline', PATHS);
    timingFields(mover, path);
    mover.number('start_ms', 'Start ms');
    playFields(mover);
    if (wrap !== 'CLAMP' || repeat) {
      mover.number('repeat', 'Passes',
        { ...WHOLE, optional: true, placeholder: 'no end', value: repeat || undefined });
    }
    rangeFields(mover, path);
    mover.choice('on_edit', 'On an edit', enumOptions('KEEP_PLACE KEEP_TIMETABLE'));
  }
  mover.number('side_offset', 'Side offset');
  mover.number('exit_speed', 'Exit speed');
  if (follows) return;
  mover.list('stops', 'Stop', (stop) => {
    placeFields(stop, 'At', path);
    stop.number('wait_ms', 'Wait ms');
  }, { make: () => ({ point: 0, wait_ms: 1000 }) });
  if (!route) return;
  mover.heading('Route');
  routeFields(mover.at('route'));
}
