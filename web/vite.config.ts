import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any static host.
  base: './',
  worker: { format: 'es' },
  preview: { host: '127.0.0.1' },
});
