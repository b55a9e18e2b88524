// What `#tracker-assets` holds. The build compiles it from lib/tracker/browser.
export const SCRIPT: string;
export const STYLE: string;
