// A real Chromium. A test fails if its page crashes, breaks the security policy, leaves the server or leaks the key.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { chromium } from 'playwright-core';
import { afterTest, API_KEY } from '../support/world.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

let browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
});

afterAll(() => browser?.close());

function findChromium() {
  const onPath = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH || onPath.find((path) => existsSync(path));
  if (!found) throw new Error('No Chromium is on PATH. Install it, or set CHROMIUM_PATH to the program.');
  return found;
}

/** `base` is the dashboard's URL without its last slash. `options` are those of a browser context. */
export async function openPage(base, path = '/', options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
  context.setDefaultTimeout(30_000);
  const offences = [];
  context.on('weberror', (error) => offences.push(String(error.error())));
  context.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && offences.push(line.text()));
  context.on('request', (request) => {
    const url = request.url();
    const isOwn = url.startsWith(`${base}/`) || /^(blob|data):/.test(url);
    if (!isOwn || url.includes(API_KEY)) offences.push(`A request to ${url}`);
  });
  afterTest(async () => {
    await context.close();
    expect(offences).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(base + path);
  return page;
}

export async function signIn(page, key = API_KEY) {
  await page.getByLabel('API key').fill(key);
  await page.keyboard.press('Enter');
}

/** Signed in, at a hash route. */
export async function openDashboard({ url }, route = '', options = {}) {
  const page = await openPage(url, `/#/${route}`, options);
  await signIn(page);
  await page.getByRole('switch', { name: 'Publishing' }).waitFor();
  return page;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const press = (scope, name) => button(scope, name).click();
export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
export const fill = (scope, label, value) => scope.getByLabel(label, { exact: true }).fill(String(value));
export const see = (scope, text) => scope.getByText(text).first().waitFor();
export const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text });

/** Keeps the page's requests with this method waiting until the function that it gives is called. */
export async function holdRequests(page, method) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**', async (route) => {
    if (route.request().method() === method) await released;
    await route.continue();
  });
  return release;
}

/** Waits until the picture has been decoded. */
export async function seePicture(image) {
  await image.evaluate((element) => element.decode());
}
