// Uses a page with real keys and clicks.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser.mjs";

export const program = process.argv[2];
const browser = await launchBrowser(program);
export const page = await browser.newPage();
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
afterEach(() => assert.deepEqual(errors.splice(0), []));
after(() => browser.close());

export async function open(name, viewport = { width: 1366, height: 768 }) {
  await page.goto("about:blank");
  await page.setViewport(viewport);
  await page.goto(pathToFileURL(name).href);
}

export const texts = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
export const text = async (selector) => (await texts(selector))[0];
export const boxOf = (selector) => page.$eval(selector, (each) => each.getBoundingClientRect().toJSON());

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Goes to the first match after the current event. */
export async function search(query) {
  await press("/");
  await page.keyboard.type(query.slice(0, 1));
  await page.evaluate((rest) => document.execCommand("insertText", false, rest), query.slice(1));
  await press("Enter");
}

/** Clicks the first of the elements that has the text, or a part of it. */
export async function click(selector, wanted, part) {
  const position = (await texts(selector)).findIndex((each) => each.includes(wanted));
  assert(position >= 0, `no ${selector} has "${wanted}"`);
  const found = (await page.$$(selector))[position];
  await (part ? await found.$(part) : found).click();
}
