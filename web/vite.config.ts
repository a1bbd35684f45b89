import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [react()],
  server: { proxy: { '/jeecg-boot': 'http://127.0.0.1:8080' } },
  // The budget that matters, the login page's script, is checked by a browser test.
  build: { chunkSizeWarningLimit: 800, reportCompressedSize: false },
  test: { include: ['src/**/*.test.ts'] },
});
