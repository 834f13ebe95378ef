// Paths are relative to the top of the checkout, from where .ci/lint runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'srcdoc'];

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'max-len': ['error', { code: 100 }],
      'no-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...markupSinks.map((property) => ({ property, message: 'Build elements with dom.js.' })),
      ],
    },
  },
  { files: ['tests/**', 'examples/node/**'], languageOptions: { globals: globals.node } },
];
