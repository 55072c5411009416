import { visitDemo } from './tours/demo.ts';
import { visitNight } from './tours/night.ts';

/** Between them they stop at every screen and dialog, in the real window. */
export const TOURS = { 'the demo': visitDemo, 'a night of six agents': visitNight };
export const THEMES = ['light', 'dark'] as const;
export const SIZES = [
  { width: 1440, height: 900 },
  { width: 1100, height: 700 },
];
