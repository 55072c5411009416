// Runs in Electron, whose Chromium draws SVG.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { app, BrowserWindow, nativeImage } from 'electron';
import { inRoot } from './paths.js';

const APP_SIZES = { '': 512 };
/** Electron picks among these by the display's scale. */
const TRAY_SIZES = { '': 16, '@2x': 32, '@3x': 48 };

void app.whenReady().then(async () => {
  const { webContents } = new BrowserWindow({ show: false });
  await webContents.loadURL('about:blank');
  const trayIcons = readdirSync(inRoot('resources/tray')).filter((name) => name.endsWith('.svg'));
  for (const [name, sizes] of [['icon.svg', APP_SIZES], ...trayIcons.map((icon) => [`tray/${icon}`, TRAY_SIZES])]) {
    const source = inRoot('resources', name);
    for (const [suffix, pixels] of Object.entries(sizes)) {
      const url = await webContents.executeJavaScript(drawing(readFileSync(source, 'base64'), pixels));
      writeFileSync(source.replace(/\.svg$/, `${suffix}.png`), nativeImage.createFromDataURL(url).toPNG());
    }
  }
  app.quit();
});

function drawing(svgBase64, pixels) {
  return `(async () => {
    const image = Object.assign(new Image(), { src: 'data:image/svg+xml;base64,${svgBase64}' });
    await image.decode();
    const canvas = Object.assign(document.createElement('canvas'), { width: ${pixels}, height: ${pixels} });
    canvas.getContext('2d').drawImage(image, 0, 0, ${pixels}, ${pixels});
    return canvas.toDataURL();
  })()`;
}
