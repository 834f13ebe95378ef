/** For assert.throws and assert.rejects. */
export const failure = (status, message) => ({ name: 'CurvecastError', status, message });
