import { defineConfig } from 'vite';

// A stray NODE_ENV would otherwise put React's development build into the package.
process.env.NODE_ENV = 'production';

export default defineConfig({
  // Relative, so that the page works under any sub-path.
  base: './',
  // The server's .env holds keys, and is none of the page's business.
  envDir: false,
  build: {
    outDir: '../dist/dashboard',
    emptyOutDir: true,
    modulePreload: false,
    assetsInlineLimit: 0,
    // React Query marks its modules for server rendering, which means nothing here.
    rolldownOptions: { onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log) },
  },
});
