import { withoutColour } from './text.ts';

export const INVISIBLE_BREAK = '\u200b';

/** Each match ends where a break disarms it. */
const TRIGGERS = [
  /@(?=\w)/,
  /#(?=\d)/,
  /\bGH-(?=\d)/,
  /\/(?:issues|pull)\/(?=\d)/,
  /\[(?=(?:skip|no) (?:ci|actions)\]|(?:ci|actions) skip\])/,
  /\bskip-(?=checks:)/,
];
const TRIGGER = new RegExp(TRIGGERS.map(({ source }) => source).join('|'), 'gi');

/**
 * Plain text that cannot mention anyone, refer to an issue or switch CI off: for titles and commit messages.
 * Quoted text gets it too, since a squash merge copies the description into a commit, where fences mean nothing.
 */
export const defuse = (text: string): string =>
  withoutColour(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '')
    .replace(TRIGGER, `$&${INVISIBLE_BREAK}`);

export const oneLine = (text: string): string => defuse(text).replace(/\s+/g, ' ').trim();

export function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** A code span on one line. */
export function code(text: string): string {
  const line = oneLine(text);
  const fence = fenceFor(line, 1);
  const padding = fence.length > 1 || !line ? ' ' : '';
  return fence + padding + line + padding + fence;
}

/** A fenced block, for logs and an agent's words. It must start at the beginning of a line. */
export function block(text: string): string {
  const lines = defuse(text).trimEnd();
  const fence = fenceFor(lines, 3);
  return `${fence}text\n${lines}\n${fence}`;
}

/** Running text. It keeps its lines and plain lists, and has no other markup and no links. */
export const prose = (text: string): string =>
  defuse(text)
    .replace(/[ \t]+/g, ' ')
    .replace(/^ /gm, '')
    .replace(/[\\`*_[\]<>|~&$#=]|-(?= ?-| ?$)/gm, '\\$&')
    .replace(/:(?=\/\/)|\bwww(?=\.)/gi, `$&${INVISIBLE_BREAK}`);

/** Running text on one line, which is also safe in a table cell. */
export const inline = (text: string): string => prose(oneLine(text));

const MAX_BODY_LENGTH = 65_000;

/** Cuts a body to what GitHub accepts. Only whole lines go: half a code span would set its text free. */
export const fitBody = (body: string): string =>
  body.length <= MAX_BODY_LENGTH ? body : `${body.slice(0, body.lastIndexOf('\n', MAX_BODY_LENGTH) + 1)}…`;
