// `npm run dev [-- demo]` opens the window on Vite's server, which reloads the renderer on save.
import { launchTickwork } from './lib/launch.js';
import { ROOT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { announce, main } from './lib/run.js';

await main(async () => {
  prepare(['electron']);
  process.chdir(ROOT);
  // Vite may only just have been installed.
  const { createServer } = await import('vite');
  const server = await createServer();
  try {
    const [url] = (await server.listen()).resolvedUrls.local;
    announce(`Serving the renderer at ${url}`);
    return await launchTickwork(process.argv.slice(2), { TICKWORK_DEV_URL: url });
  } finally {
    await server.close();
  }
});
