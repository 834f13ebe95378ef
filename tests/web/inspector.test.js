// Typing in the inspector, checked in what the server then holds.

import assert from 'node:assert/strict';

import { constant, lane } from './support/assets.js';
import { track } from './support/graph.js';
import { drag, eventually, press, showsRevision, turnTo, viewerTest } from './support/harness.js';

const ROWS = [[0, 0], [400, 10], [1000, 5]];
const CART = { name: 'a/cart', mover: { spline: './lane', speed: 10 } };

const field = (page, name) => page.locator(`#inspector [name='${name}']`);
const problem = (page, text) => page.locator('#inspector .problem').getByText(text).waitFor();

async function enter(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press('Enter');
}

/** Sets fields by name, as a designer would, and waits until each is stored. */
async function setAll(server, page, changes) {
  for (const [name, value] of changes) {
    const before = await server.revision();
    const control = field(page, name);
    if (value === true) await control.click();
    else if (await control.evaluate(({ tagName }) => tagName === 'SELECT')) {
      await control.selectOption(value);
    } else await enter(page, name, value);
    await eventually(async () => {
      assert.deepEqual(await page.locator('.problem:visible').allTextContents(), [], name);
      return (await server.revision()) > before;
    }, name);
    await showsRevision(page, before + 1);
  }
}

viewerTest('what is typed is read strictly, and can be taken back', async ({ server, open }) => {
  await server.put([track('a', [[0, 1.756123456e-8], ...ROWS.slice(1)])]);
  const page = await open('a');
  const [time, value] = ['track.keys[0].time_ms', 'track.keys[0].value[0]'];
  assert.match(await field(page, value).inputValue(), /^1\.7\d*e-8$/);
  assert.ok(await field(page, value).evaluate((input) => input.scrollWidth <= input.clientWidth));
  await field(page, value).focus();
  assert.equal(await field(page, value).inputValue(), '1.756123456e-8');

  await enter(page, value, '1,5');
  await problem(page, 'Write decimals with a point');
  await field(page, value).fill('7');
  await page.keyboard.press('Escape');
  assert.equal(await field(page, value).inputValue(), '1.756123456e-8');
  await enter(page, time, '500');
  await problem(page, 'cannot pass key 1, which is at 400 ms');

  // Backspace in another panel is not for the selected key.
  await drag(page, '[data-key="1"]', 0, 0);
  await page.locator('#tree').focus();
  await page.keyboard.press('Backspace');

  await field(page, 'track.wrap').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  assert.equal((await server.commit(2)).note, 'Set wrap to PING_PONG');
  assert.deepEqual((await server.get('a')).track.keys.map((key) => key.time_ms), [0, 400, 1000]);
});

viewerTest("typing never lands on someone else's edit", async ({ server, open }) => {
  await server.put([track('a', ROWS)]);
  const page = await open('a');
  await drag(page, '[data-key="1"]', 0, 0);
  await field(page, 'track.keys[1].value[0]').fill('77');
  const theirs = track('a', [[-100, 3], ...ROWS]);
  await showsRevision(page, await server.put([theirs], { author: 'ann' }));
  await page.locator('[data-key="3"]').waitFor();
  assert.equal(await field(page, 'track.keys[1].value[0]').inputValue(), '77');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').filter({ hasText: /to 77.*ann changed a in revision 2/ }).waitFor();
  assert.equal(await server.revision(), 2);
});

viewerTest('quick entries build on each other', async ({ server, open }) => {
  await server.put([lane('a/lane'), CART]);
  const page = await open('a/cart');
  let held;
  await page.route('**/v1/Publish', (route) => (held ? route.continue() : (held = route)));
  await enter(page, 'mover.speed', '20');
  await enter(page, 'mover.start_ms', '5');
  await enter(page, 'mover.speed', '10');
  await (await eventually(() => held)).continue();
  await showsRevision(page, 4);
  const { speed, start_ms } = (await server.get('a/cart')).mover;
  assert.deepEqual([speed, start_ms], [10, 5]);
});

viewerTest('a typed rotation is a unit quaternion', async ({ server, open }) => {
  await server.put([track('a', [[0, [0, 0, 0, 1]]], { rotation: true })]);
  const page = await open('a');
  await setAll(server, page, [['track.keys[0].value[0]', '0.6']]);
  assert.deepEqual((await server.get('a')).track.keys[0].value, [0.6, 0, 0, 0.8]);
});

viewerTest('a refusal shows at its field, and waits for what mends it', async (given) => {
  const { server, open } = given;
  await server.put([{ name: 'rig', camera_rig: { view_size: [100, 100] } }]);
  const page = await open('rig');
  await enter(page, 'camera_rig.box_size[0]', '150');
  await page.locator('.row.faulty + .problem').getByText('box_size').waitFor();
  assert.equal(await page.locator('.row.faulty .caption').textContent(), 'Box size');
  // The message goes to the field at fault, and not to the one that was typed in.
  await enter(page, 'camera_rig.view_size[0]', '120');
  await page.locator('#inspector :not([aria-busy])[name="camera_rig.view_size[0]"]').waitFor();
  assert.equal(await page.locator('.row.faulty .caption').textContent(), 'Box size');
  await enter(page, 'camera_rig.view_size[0]', '200');
  await showsRevision(page, 2);
  const { view_size, box_size } = (await server.get('rig')).camera_rig;
  assert.deepEqual([view_size, box_size], [[200, 100], [150, 0]]);

  await enter(page, 'camera_rig.half_life_ms', '-1');
  await press(page, 'Discard');
  await setAll(server, page, [
    ['camera_rig.triggers add', true], ['camera_rig.triggers[0].at', '40'],
    ['camera_rig.triggers[0].decreasing', 'X_LOCKED'], ['camera_rig.bounds', true],
  ]);
  const rig = (await server.get('rig')).camera_rig;
  assert.equal(rig.half_life_ms, 0);
  assert.deepEqual(rig.triggers,
    [{ from: [40, 0], to: [40, 100], increasing: 'FREE', decreasing: 'X_LOCKED' }]);
});

viewerTest('a spline, a mover and a route are edited by field', async ({ server, open }) => {
  await server.put([lane('a/lane'), lane('a/spur'), CART,
    { name: 'a/way', route: { legs: [{ spline: './lane', to_point: 1 }] } }]);
  const page = await open('a/lane');
  await drag(page, '[data-point="1"]', 0, 0);
  await setAll(server, page, [
    ['spline.points[1].position[1]', '62.5'], ['spline.points[1].channels add', 'grip'],
    ['spline.points[1].channels["grip"]', '3'], ['spline.markers add', true],
    ['spline.markers[0].name', 'gate'], ['spline.kind', 'HERMITE'], ['labels add', 'team'],
  ]);
  const { spline, labels } = await server.get('a/lane');
  assert.deepEqual([spline.points[1].position, spline.points[1].channels, labels],
    [[100, 62.5], { grip: 3 }, { team: '' }]);
  assert.ok(spline.points[1].tangent[0] > 0);

  await turnTo(page, 'a/spur');
  await setAll(server, page, [['spline.points[0].on', true], ['spline.points[0].on.place', 'point'],
    ['spline.points[0].on.point', '1'], ['spline.points[0].on', true]]);
  assert.deepEqual((await server.get('a/spur')).spline.points[0].position, [100, 62.5]);

  await turnTo(page, 'a/way');
  await setAll(server, page, [['route.legs add', true]]);
  assert.equal((await server.get('a/way')).route.legs[1].from_point, 1);

  await turnTo(page, 'a/cart');
  await setAll(server, page, [
    ['mover.spline', './way'], ['mover.timing', 'drive'], ['mover.drive.limit', 'grip'],
    ['mover.stops add', true], ['mover.stops[0].place', 'marker'], ['mover.path', 'its own route'],
  ]);
  const { route, drive, stops } = (await server.get('a/cart')).mover;
  assert.deepEqual([route.legs[0].spline, drive.top_speed, drive.limit, stops[0].marker],
    ['./way', 10, 'grip', 'gate']);
});

viewerTest('frames, a dolly and a sequence are edited by field', async ({ server, open }) => {
  const points = [[0, 0, 0], [9, 1, 9]].map((position) => ({ position }));
  await server.put([
    { name: 'rail', spline: { points } }, { name: 'car', mover: { spline: 'rail', speed: 1 } },
    { name: 'eye', dolly: { mover: 'car' } }, { name: 'scene', sequence: {} }, constant('zoom'),
    { name: 'run', frame_track: { strip: { first: 4, count: 2, frame_ms: 80 } } },
  ]);
  const page = await open('run');
  await setAll(server, page, [['frame_track.cells', 'single frames'],
    ['frame_track.frames[1].duration_ms', '200'], ['frame_track.frames[1] up', true]]);
  assert.deepEqual((await server.get('run')).frame_track.frames,
    [{ index: 5, duration_ms: 200 }, { index: 4, duration_ms: 80 }]);

  await turnTo(page, 'eye');
  await setAll(server, page, [['dolly.fov', '90']]);
  assert.equal((await server.get('eye')).dolly.fov, Math.PI / 2);
  await setAll(server, page, [['dolly.lens', 'a track'], ['dolly.look_at', 'car']]);
  assert.equal((await server.get('eye')).dolly.fov_track, 'zoom');

  await turnTo(page, 'scene');
  await setAll(server, page, [
    ['sequence.clips add', true], ['sequence.clips[0].asset', 'eye'], ['sequence.cuts add', true],
    ['sequence.nodes add', true], ['sequence.nodes[0].name', 'lens'],
  ]);
  const { clips, cuts } = (await server.get('scene')).sequence;
  assert.deepEqual([clips[0].drives.node, cuts[0].camera], ['lens', 'lens']);
});

viewerTest('a click on a clip turns the inspector to it', async ({ server, open }) => {
  const clips = Array.from({ length: 7 },
    (_, i) => ({ asset: 'fade', start_ms: 100 * i, drives: { property: `tint${i}` } }));
  await server.put([track('fade', ROWS), { name: 'scene', sequence: { clips } }]);
  const page = await open('scene');
  await drag(page, '.clip:nth-last-child(1 of .clip) rect', 0, 0);
  await setAll(server, page, [['sequence.clips[6].rate', '2']]);
  assert.equal((await server.get('scene')).sequence.clips[6].rate, 2);
});

viewerTest('a long list is shown a page at a time', async ({ server, open }) => {
  const points = Array.from({ length: 5000 }, (_, i) => ({ position: [i, i % 7] }));
  await server.put([{ name: 'long', spline: { kind: 'LINEAR', points } }]);
  const page = await open('long');
  await enter(page, 'spline.points Go to point', '4321');
  await setAll(server, page, [['spline.points[4321].position[1]', '-8']]);
  assert.deepEqual((await server.get('long')).spline.points[4321].position, [4321, -8]);
  assert.ok(await page.locator('#inspector .field').count() < 30);
});

viewerTest("Pause on a rig is for its mover's clock", async ({ server, open }) => {
  await server.put([lane('a/lane'), { name: 'a/clock', clock: {} },
    { ...CART, mover: { ...CART.mover, clock: './clock' } },
    { name: 'a/rig', camera_rig: { view_size: [100, 100] } }]);
  const page = await open('a/rig');
  await showsRevision(page, 1);
  await press(page, 'Pause');
  await showsRevision(page, 2);
  const { assets } = await server.call('Get', { names: ['a/clock', 'main'] });
  assert.deepEqual(assets.map(({ state }) => state.clock.paused), [true, false]);
});

viewerTest('whatever names a marker follows it to a new name', async ({ server, open }) => {
  const marked = (name, markers) => ({ name, spline: { ...lane(name).spline, markers } });
  const mover = (name, fields) => ({ name, mover: { speed: 1, ...fields } });
  const stops = [{ marker: 'exit', wait_ms: 5 }];
  const spur = marked('a/spur', [{ name: 'exit', point: 2 }]);
  spur.spline.points[0] = { on: { spline: './lane', marker: 'exit' } };
  spur.spline.points[1].position = [100, 90];
  await server.put([
    marked('a/lane', [{ name: 'exit', point: 1 }]), spur,
    { name: 'a/way',
      route: { legs: [{ spline: './lane', to_marker: 'exit' }, { spline: './spur' }] } },
    { name: 'a/back',
      route: { legs: [{ spline: './spur' }, { spline: './lane', from_point: 2 }] } },
    mover('a/cart', { spline: './lane', from_marker: 'exit', stops }),
    mover('a/inline', { route: { legs: [{ spline: './lane', from_marker: 'exit' }] }, stops }),
    // These three also, or only, pass the spur's marker of the same name.
    mover('a/both', { spline: './way', stops }),
    mover('a/later', { spline: './back', stops }),
    mover('a/other', { spline: './spur', stops }),
  ]);
  const mentions = async () => {
    const [tied, way, ...movers] = await Promise.all(
      ['spur', 'way', 'cart', 'inline', 'both', 'later', 'other'].map((n) => server.get(`a/${n}`)));
    return [tied.spline.points[0].on.marker, way.route.legs[0].to_marker,
      movers[0].mover.from_marker, movers[1].mover.route.legs[0].from_marker,
      ...movers.map((spec) => spec.mover.stops.map(({ marker }) => marker).join('+'))].join(' ');
  };
  const page = await open('a/lane');
  await setAll(server, page, [['spline.markers[0].name', 'gate']]);
  assert.equal(await mentions(), 'gate gate gate gate gate gate exit+gate exit exit');
  await press(page, 'Undo');
  await showsRevision(page, 3);
  assert.equal(await mentions(), 'exit exit exit exit exit exit exit exit exit');
});
