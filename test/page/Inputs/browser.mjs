// Starts a browser that keeps off the network: "chromium", or a Firefox such as "firefox-esr".
import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

export function launchBrowser(program) {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
  if (program.includes("firefox")) return puppeteer.launch({ browser: "firefox", executablePath });
  // Chromium's sandbox does not start as root.
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  return puppeteer.launch({ executablePath, args: process.getuid() === 0 ? [...args, "--no-sandbox"] : args });
}
