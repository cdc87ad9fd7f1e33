import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'createContextualFragment'];

export default defineConfig(
  globalIgnores(['**/dist', 'test-results', 'eslint.config.js']),
  {
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      'no-restricted-properties': [
        'error',
        ...markup.map((property) => ({ property, message: "Users' text must never become markup." })),
      ],
    },
  },
  {
    files: ['scripts/*.js'],
    extends: [typescript.configs.disableTypeChecked],
    languageOptions: { globals: { console: false, performance: false, process: false, URL: false } },
  },
);
