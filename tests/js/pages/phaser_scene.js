// A Phaser scene that is stepped by hand, and what it showed on each frame.

globalThis.playScene = async (url) => {
  const { Phaser, curvecast: { Animator, Replica } } = globalThis;
  const replica = await Replica.connect({ url, timeoutMs: Infinity });
  const scene = await new Promise((created) => new Phaser.Game({
    type: Phaser.CANVAS, width: 640, height: 360, audio: { noAudio: true }, banner: false,
    scene: { create() { created(this); } },
  }));
  scene.game.loop.stop();
  const sheet = scene.textures.createCanvas('sheet', 256, 16);
  for (let i = 0; i < 16; ++i) sheet.add(i, 0, 16 * i, 0, 16, 16);
  const [hero, arrow, lost, doomed] = [0, 1, 2, 3].map(() => scene.add.sprite(7, 8, 'sheet', 0));
  const camera = scene.cameras.main.setZoom(2);

  let serverMs = replica.nowMs() + 60_000;
  const errors = [];
  const listenersBefore = scene.events.listeners('postupdate');
  const animator = new Animator(scene, replica,
    { nowMs: () => serverMs, onError: ({ status }) => errors.push(status) });
  animator.sprite(hero, { position: 'platformer/hero', frame: 'platformer/walk', flip: true });
  animator.sprite(arrow,
    { position: 'platformer/hero', offset: [3, -4], rotate: true, scale: 'half', alpha: 'half' });
  animator.sprite(lost, { position: 'gone' });
  animator.sprite(doomed, { frame: 'platformer/walk' });
  animator.camera(camera, 'platformer/camera', hero);
  doomed.destroy();

  const shots = Array.from({ length: 12 }, (_, i) => {
    serverMs += 1250;
    scene.game.step(i * 16, 16);
    const corner = camera.getWorldPoint(0, 0);
    return {
      serverMs,
      hero: [hero.x, hero.y, hero.flipX, hero.frame.name],
      arrow: [arrow.x, arrow.y, arrow.scaleY, arrow.alpha],
      facing: [Math.cos, Math.sin].map((part) => Math.round(part(arrow.rotation) * 1e6) + 0),
      corner: [corner.x, corner.y],
      lost: [lost.x, lost.y],
    };
  });
  scene.sys.shutdown();
  const left = scene.events.listeners('postupdate').filter((one) => !listenersBefore.includes(one));
  return { shots, errors, listeners: left.length };
};
