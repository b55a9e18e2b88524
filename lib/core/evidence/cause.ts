import type { Failure } from '../../protocol/failure.ts';
import { shortHash } from '../../util/text.ts';
import { maskedMessage } from './identity.ts';

/** Two files that fail alike may be chance. */
export const FILES_IN_A_COMMON_CAUSE = 3;

/** Tools add the importing file to these messages, so only the module's name is compared. */
const MISSING_MODULE =
  /(?:cannot find (?:module|package)|no module named|failed to (?:resolve import|load url)|(?:can't|could not|unable to) resolve)\s+['"]?([^\s'"]+)/i;

/** Messages that unrelated faults share. */
const COMMONPLACE = [
  /^\W*(?:[\w.]*(?:error|exception|failure)\W*)?(?:(?:test|tests|suite|build|compilation|check) )?(?:fail(?:ed|ure|s)?(?: to run)?)?\W*$/i,
  /\bassert|\bexpect(?:ed|ing|ation)?\b|comparisonfailure|\bnot (?:deep(?:ly)? ?)?equal\b|\bshould (?:be|equal|have|match)\b/i,
  /\bgot\b.*\bwant|\bwant\b.*\bgot\b|\s[!=]==?\s|snapshot|mismatch/i,
  /\bexit(?:ed)?(?: with)?(?: non-zero)? (?:exit )?(?:code|status)\b|\bnon-zero exit|\bcommand failed\W*$/i,
  /\btimed? ?out\b/i,
  /is not assignable to (?:parameter of )?type '(?:string|number|boolean)'|implicitly has an? '?any|is possibly '(?:null|undefined)'|is of type 'unknown'|never (?:read|used)/i,
];

/** Names what a failure would share with others that one fix repairs, if its message is specific enough to tell. */
export function causeOf({ kind, message }: Pick<Failure, 'kind' | 'message'>): string | undefined {
  if (kind === 'lint') return undefined;
  const masked = maskedMessage(message);
  const module = MISSING_MODULE.exec(masked)?.[1];
  if (module) return shortHash(`missing ${module.replace(/^(?:\.\.?\/)+/, '')}`);
  return COMMONPLACE.some((pattern) => pattern.test(masked)) ? undefined : shortHash(masked);
}
