// Plays in a page by pressing keys. It decides on every tick, so slow frames do not upset it.

/**
 * Walks to the ledge `to`, and stops `x` from its middle. It waits at an edge until that ledge is
 * near, and jumps if there is a gap. Resolves once the game server agrees that it stands there.
 */
export async function goTo(page, to, x = 0) {
  await page.evaluate(async ([to, x]) => {
    const { feet, JUMP, LEFT, RIGHT } = await import('/shared/player.js');
    const { session } = window;
    session.readKeys = () => {
      const { player } = session;
      const world = session.stage.at(session.tick * 20);
      const [goal, here] = [to, player.on].map((name) => world.ledges.get(name));
      const me = feet(player, world);
      const towards = (target) => Math.abs(target - me.x) < 14 ? 0 : target < me.x ? LEFT : RIGHT;
      if (player.on === to) return towards(goal.x + x);
      if (!here) return towards(goal.x) | (player.vy < 0 ? JUMP : 0);
      const side = Math.sign(goal.x - me.x);
      if (side * player.x < here.width / 2 - 30) return side < 0 ? LEFT : RIGHT;
      const near = Math.abs(goal.x - me.x) < goal.width / 2 + 70 && Math.abs(goal.y - me.y) < 45;
      return near && side * goal.vx <= 0 && player.jumpTicks === 0 ? JUMP : 0;
    };
  }, [to, x]);
  await page.waitForFunction(([to, x]) => {
    const { player } = window.session.seats[window.session.seat];
    return player.on === to && Math.abs(player.x - x) < 14 && player.vx === 0;
  }, [to, x]);
}
