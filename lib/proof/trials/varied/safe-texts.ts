/** A varied test must not call another host, so text stays as it is up to the end of an address. */
export const ADDRESS = /^.*(?:\w:\/\/[^/\s]*|\blocalhost\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|::1\b)[^/\s]*\/?/s;
/** Such a path leads out of the repository. With other parts it could name a folder that exists, and a test may delete it. */
export const LEAVES_FOLDER = /^(?:[/~\\]|\w:[\\/]|\.\w)|(?<!\.)\.\.[\\/]/;
const GOES_UP = /(?:^|[\\/])\.\.(?:[\\/]|$)|^[.*]?$/;

const depthOf = (text: string): number => text.split(/[\\/]/).filter((part) => /\w/.test(part)).length;

/** Whether `next` may take the place of `old`, which could be a path or an address. A shorter path names a parent folder. */
export const isSafeFor = (old: string, next: string): boolean =>
  ADDRESS.exec(next)?.[0] === ADDRESS.exec(old)?.[0] &&
  LEAVES_FOLDER.test(next) === LEAVES_FOLDER.test(old) &&
  !GOES_UP.test(next) &&
  depthOf(next) >= depthOf(old);
