import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const LANGUAGES = [javascript, python, go, rust, java];

export const languageOf = (file: string): Language | undefined => LANGUAGES.find(({ files }) => files.test(file));
