// Paths are relative to the top of the checkout, from where lint.sh runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023 },
    rules: { eqeqeq: 'error', 'max-len': ['error', { code: 100 }], 'prefer-const': 'error' },
  },
  { files: ['**/browser/**', 'tests/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/server/**', 'tests/**'], languageOptions: { globals: globals.node } },
];
