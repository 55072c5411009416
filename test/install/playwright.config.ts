import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.ts';

/** A test may install and build the whole project. */
const TIMEOUT_MS = 30 * 60_000;

export default defineConfig(config, { testDir: '.', timeout: TIMEOUT_MS, outputDir: '../../test-results/install' });
