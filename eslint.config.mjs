import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["utils/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["test/**"], languageOptions: { globals: globals.node } },
];
