/**
 * What to tell people of a replica's state, or "" if all is well.
 * @param {import('curvecast').State} state
 */
export function describeProblem({ ready, connected, refused, otherEvaluator, error }) {
  const outcome = ready ? 'The game carries on without live edits.' : 'There is no level yet.';
  if (refused) return `Curvecast refuses the token. ${outcome}\n${error?.message}`;
  if (!ready) return `Waiting for the level from Curvecast…\n${error?.message ?? ''}`;
  if (!connected) return `Curvecast is out of reach. ${outcome}`;
  if (otherEvaluator) {
    return 'Curvecast has another evaluator version. The game carries on, but its platforms may ' +
      'not be exactly where the viewer shows them.';
  }
  return '';
}
