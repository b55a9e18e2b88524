import password from '@inquirer/password';
import { openInBrowser } from '../browser.ts';
import { indented, paint } from '../terminal.ts';

/** Whoever runs `setup`. */
export interface Person {
  /** False without a terminal, or with --no-input: nothing may then wait for them. */
  isPresent: boolean;
  say(text: string): void;
  sendTo(url: string): void;
  askSecret(question: string): Promise<string>;
}

export const personAtTerminal = ({ input, browser }: { input: boolean; browser: boolean }): Person => ({
  isPresent: input && Boolean(process.stdin.isTTY),
  say: (text) => console.log(indented(text, 2)),
  sendTo(url) {
    console.log(`    ${paint('cyan', url)}`);
    if (browser) openInBrowser(new URL(url));
  },
  askSecret: async (message) => (await password({ message, mask: true })).trim(),
});
