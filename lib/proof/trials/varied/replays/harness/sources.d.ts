// What `#harnesses` holds. The build fills it with the text of replay.js and replay.py.
export const JAVASCRIPT: string;
export const PYTHON: string;
